// When its connection drops, node-redis resets its RESP2 decoder but keeps an unsent SUBSCRIBE. The first message is
// then taken for the reply to no command. The fault is the client's, so real Redis must show it too.
import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../../src/index.js';
import { adaptNodeRedis } from '../../src/node/node-redis-adapter.js';
import { LIVE, startRedis } from '../support/redis-server.js';
import { NODE_REDIS } from './clients.js';

async function firstMessageAfterDrop(client): Promise<string> {
  onTestFinished(() => client.destroy());
  const other = await client.duplicate().connect();
  await client.connect();
  let subscribed: Promise<void>;
  const outcome = new Promise<string>((resolve) => {
    client.once('error', () => {
      subscribed = client.subscribe('news', resolve);
      client.on('error', ({ message }) => resolve(message));
    });
  });
  await Promise.all([once(client, 'error'), other.sendCommand(['CLIENT', 'KILL', 'TYPE', 'normal'])]);
  await subscribed;
  await other.publish('news', 'hello');
  other.destroy();
  return outcome;
}

describe.each(NODE_REDIS)('$name', ({ real, options }) => {
  const expected = options.RESP === 2 ? /^Cannot read properties of undefined/ : /^hello$/;

  test('in process', async () => {
    const client = adaptNodeRedis(real).createClient({ ...options, engine: createEngine() });
    expect(await firstMessageAfterDrop(client)).toMatch(expected);
  });

  test.runIf(LIVE)('on real Redis', async () => {
    const server = await startRedis();
    onTestFinished(() => server.stop());
    const client = real.createClient({ ...options, socket: { host: '127.0.0.1', port: server.port } });
    expect(await firstMessageAfterDrop(client)).toMatch(expected);
  });
});
