import { readFileSync, writeFileSync } from 'node:fs';
import { startRedis } from '../../support/redis-server.js';
import { type Plain, plain } from '../../support/resp.js';
import { SocketConnection } from '../../support/socket-connection.js';

/** What COMMAND INFO and COMMAND DOCS state of one command, without their prose. */
export interface CommandFacts {
  name: string;
  group: string;
  arity: number;
  flags: string;
  keyRange: number[];
  categories: string;
  tips: string;
  keySpecs: string[];
}

const RECORDING = new URL('./__recordings__/redis-commands.json', import.meta.url);

function list(reply: Plain): Plain[] {
  return reply as Plain[];
}

function field(pairs: Plain, name: string): Plain {
  return list(pairs)[list(pairs).indexOf(name) + 1];
}

function keySpecFacts(spec: Plain): string {
  const parts = ['flags', 'begin_search', 'find_keys'].map((name) => (field(spec, name) as unknown[]).flat().join(' '));
  return parts.join('; ');
}

/** Every command and subcommand in the RESP2 replies of COMMAND and COMMAND DOCS, by name. */
export function commandFacts(info: Plain, docs: Plain): CommandFacts[] {
  const facts = list(info).flatMap((entry): CommandFacts[] => {
    const [name, arity, flags, first, last, step, categories, tips, keySpecs, subcommands] = list(entry);
    const ownDocs = field(docs, name as string);
    const own = {
      name: name as string,
      group: field(ownDocs, 'group') as string,
      arity: arity as number,
      flags: list(flags).join(' '),
      keyRange: [first, last, step] as number[],
      categories: list(categories).join(' '),
      tips: list(tips).sort().join(' '),
      keySpecs: list(keySpecs).map(keySpecFacts),
    };
    return [own, ...commandFacts(subcommands, field(ownDocs, 'subcommands'))];
  });
  return facts.sort((a, b) => (a.name < b.name ? -1 : 1));
}

export async function askRedisForCommands(): Promise<CommandFacts[]> {
  const redis = await startRedis();
  try {
    const connection = await SocketConnection.open(redis.port);
    return commandFacts(plain(await connection.call('COMMAND')), plain(await connection.call('COMMAND', 'DOCS')));
  } finally {
    await redis.stop();
  }
}

export function recordedRedisCommands(): CommandFacts[] {
  return JSON.parse(readFileSync(RECORDING, 'utf8'));
}

export async function recordRedisCommands(): Promise<void> {
  const lines = (await askRedisForCommands()).map((facts) => JSON.stringify(facts));
  writeFileSync(RECORDING, `[\n${lines.join(',\n')}\n]\n`);
}
