import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';
import { EngineConnection } from '../support/engine-target.js';
import { LIVE, startRedis } from '../support/redis-server.js';
import { encodeCommand } from '../support/resp.js';
import { SocketConnection } from '../support/socket-connection.js';
import { CHUNKS, tokenSoup } from './generators.js';
import { REPORTER, REPORTER_SHA, snippets } from './snippets.js';

for (const [name, chunks] of Object.entries(CHUNKS)) snippets(name, fc.sample(chunks, { seed: 1, numRuns: 40 }));

describe.runIf(LIVE)('against live Redis', () => {
  const compiles = tokenSoup.map(
    (text) => `return loadstring(${JSON.stringify(text).replace('\\u0000', '\\0')}) ~= nil`,
  );

  test.each(Object.entries({ ...CHUNKS, compiles }))(
    '3,000 %s',
    async (_name, chunks) => {
      const server = await startRedis();
      const theirs = await SocketConnection.open(server.port);
      const ours = new EngineConnection(createEngine());
      const differences: unknown[] = [];
      try {
        const calls = fc
          .sample(chunks, { seed: 2, numRuns: 3000 })
          .map((chunk) => ['EVALSHA', REPORTER_SHA, '0', chunk]);
        for (const argv of [['SCRIPT', 'LOAD', REPORTER], ...calls]) {
          ours.send(encodeCommand(argv));
          const [actual, expected] = [ours.inbox.shift(), await theirs.call(...argv)].map((frame) =>
            JSON.stringify(frame),
          );
          if (actual !== expected) differences.push({ chunk: argv[3], actual, expected });
        }
      } finally {
        theirs.close();
        await server.stop();
      }
      expect(differences.slice(0, 5), `${differences.length} differ`).toEqual([]);
    },
    60_000,
  );
});
