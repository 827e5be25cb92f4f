import type { Client } from '../../api/client.js';
import { ClusterConnection } from '../../api/cluster-connection.js';
import type { Connection } from '../../api/connection.js';
import { anyReply, type View } from '../../api/decode.js';
import type { Engine } from '../../api/engine.js';
import type { Bytes } from '../../base/bytes.js';
import type { Answer, Link, Source } from './source.js';

const BYTES_VIEW: View<Bytes> = { text: (bytes) => bytes, fields: Object.fromEntries };

async function runOn(connection: Connection, commands: Bytes[][]): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const command of commands) {
    const outcome = connection.runOrWait([...command]);
    answers.push(anyReply(outcome instanceof Promise ? await outcome : outcome, BYTES_VIEW) as Answer);
  }
  return answers;
}

/** One batch at a time, since a client that is made to wait takes no other command. */
function inTurn(name: string, run: Link['run']): Link {
  let last: Promise<unknown> = Promise.resolve();
  return {
    name,
    run(commands) {
      const answers = last.then(() => run(commands));
      last = answers.catch(() => {});
      return answers;
    },
  };
}

export function clientSource({ connection }: Client | Client<Uint8Array>): Source {
  if (connection instanceof ClusterConnection) {
    throw new TypeError('A client from cluster.connect() cannot scan. Pass the cluster itself');
  }
  const link = inTurn('the engine', (commands) => runOn(connection, commands));
  return { findsMasters: false, links: async () => [link], isClosed: () => connection.client.isClosed };
}

/** Each batch has a client of its own, so that none is left behind by a scan that is never finished. */
export function enginesSource(engines: readonly Engine[]): Source {
  const links = engines.map((engine, index) => ({
    name: engines.length === 1 ? 'the engine' : `node ${index}`,
    async run(commands: Bytes[][]): Promise<Answer[]> {
      const client = engine.connect();
      // Whoever holds the engine itself needs no password.
      client.connection.client.isTrusted = true;
      try {
        return await runOn(client.connection, commands);
      } finally {
        client.close();
      }
    },
  }));
  return { findsMasters: engines.length > 1, links: async () => links, isClosed: () => false };
}
