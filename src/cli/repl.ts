import { createInterface } from 'node:readline';
import { Command } from 'commander';
import { type Engine, serverOf } from '../api/engine.js';
import { bytesFromText } from '../base/bytes.js';
import { formatReply } from '../protocol/format.js';
import { splitArguments } from '../protocol/inline.js';
import type { Reply } from '../protocol/reply.js';
import type { Client } from '../server/client.js';
import { dispatch } from '../server/dispatch.js';
import { engineFor, withEngineOptions } from './options.js';

const LEAVE = /^(?:quit|exit)$/i;
const BYTE_ORDER_MARK = /^\uFEFF/;

export function replCommand(): Command {
  const command = new Command('repl').description('type commands at a new engine, or pipe them in');
  return withEngineOptions(command).action(() => repl(engineFor(command)));
}

async function repl(engine: Engine): Promise<void> {
  const server = serverOf(engine);
  const isTyped = process.stdin.isTTY;
  const lines = createInterface({ input: process.stdin, output: isTyped ? process.stdout : undefined });
  const print = (reply: Reply): void => console.log(formatReply(reply, client.protocol));
  let endWait = (): void => {};
  const client = server.connect({
    reply: print,
    push: print,
    resume: () => endWait(),
    close: () => {
      endWait();
      lines.close();
    },
  });
  lines.on('SIGINT', () => engine.close());
  server.background.keepPunctual();

  const prompt = (): void => {
    if (!isTyped) return;
    lines.setPrompt(promptFor(client));
    lines.prompt();
  };
  prompt();
  for await (const line of lines) {
    const argv = splitArguments(bytesFromText(line.replace(BYTE_ORDER_MARK, '')));
    if (argv === undefined) console.log('Invalid argument(s)');
    else if (LEAVE.test(argv[0] ?? '')) break;
    else if (argv.length > 0) dispatch(client, argv);
    if (client.isWaiting) await new Promise<void>((resolve) => (endWait = resolve));
    if (client.isClosed) break;
    prompt();
  }
  engine.close();
}

function promptFor({ db, transaction }: Client): string {
  return `keyspace${db.index === 0 ? '' : `[${db.index}]`}${transaction ? '(TX)' : ''}> `;
}
