import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createEngine } from '../../src/index.js';
import { fakeTimerOptions } from '../../src/node/fake-timers.js';
import { adaptIoredis } from '../../src/node/ioredis-adapter.js';
import { adaptNodeRedis } from '../../src/node/node-redis-adapter.js';
import { addFault } from '../../src/testing/index.js';
import { forbidNetwork, IOREDIS, NODE_REDIS } from '../node/clients.js';

forbidNetwork();

const CLIENTS = [
  ...IOREDIS.map(({ name, real, options }) => ({
    name,
    resends: true,
    async open(engine, onError = () => {}) {
      const Redis = adaptIoredis(real);
      const redis = new Redis({ ...options, engine, retryStrategy: () => 1 }).on('error', onError);
      await redis.ping();
      return redis;
    },
  })),
  ...NODE_REDIS.map(({ name, real, options }) => ({
    name,
    resends: false,
    open: (engine, onError = () => {}) =>
      adaptNodeRedis(real)
        .createClient({ ...options, engine, socket: { reconnectStrategy: 1 } })
        .on('error', onError)
        .connect(),
  })),
];

describe.each(CLIENTS)('$name', ({ open, resends }) => {
  async function start() {
    const engine = createEngine();
    onTestFinished(() => engine.close());
    return { engine, client: await open(engine), inspector: engine.connect() };
  }

  test('a lost reply leaves the write applied, and the client reconnects', async () => {
    const { engine, client } = await start();
    addFault(engine, { command: 'incr', times: 1, effect: 'lose-reply' });
    if (resends) expect(await client.incr('n')).toBe(2);
    else await expect(client.incr('n')).rejects.toThrow('Socket closed unexpectedly');
    expect(await client.get('n')).toBe(resends ? '2' : '1');
  });

  test('a lost reply in MULTI applies the whole transaction', async () => {
    const { engine, client } = await start();
    addFault(engine, { command: 'incr', times: 1, effect: 'lose-reply' });
    await expect(client.multi().incr('n').incr('m').exec()).rejects.toThrow();
    expect([await client.get('n'), await client.get('m')]).toEqual(['1', '1']);
  });

  test('an error spares the handshake', async () => {
    const { engine } = await start();
    addFault(engine, { effect: 'error', error: 'READONLY', times: 1 });
    const client = await open(engine);
    await expect(client.set('k', 'v')).rejects.toThrow("READONLY You can't write against a read only replica.");
    expect(await client.set('k', 'v')).toBe('OK');
  });

  test('a delay follows fake timers and keeps the order', async () => {
    const { engine, client, inspector } = await start();
    vi.useFakeTimers(fakeTimerOptions);
    const fault = addFault(engine, { command: 'incr', after: 1, times: 1, effect: 'delay', ms: 500 });
    const replies = Promise.all([client.incr('n'), client.incr('n'), client.incr('n')]);
    await fault.reached;
    vi.advanceTimersByTime(499);
    expect(inspector.get('n')).toBe('1');
    vi.advanceTimersByTime(1);
    expect(await replies).toEqual([1, 2, 3]);
  });

  test('a hold reproduces a lost update', async () => {
    const { engine, client, inspector } = await start();
    const rival = await open(engine);
    const addOne = async (redis) => redis.set('n', String(Number(await redis.get('n')) + 1));
    addFault(engine, { command: 'set', times: 1, effect: 'hold', meanwhile: () => addOne(rival) });
    await addOne(client);
    expect(inspector.get('n')).toBe('1');

    const fault = addFault(engine, { command: 'set', times: 1, effect: 'hold' });
    const first = addOne(client);
    await fault.reached;
    await addOne(rival);
    await addOne(rival);
    fault.release();
    await first;
    expect(inspector.get('n')).toBe('2');
  });

  test('retries a refused connection', async () => {
    const { engine } = await start();
    addFault(engine, { effect: 'refuse-connections', times: 2 });
    const codes = [];
    const client = await open(engine, (error) => codes.push(error.code));
    expect(await client.ping()).toBe('PONG');
    expect(codes).toEqual(['ECONNREFUSED', 'ECONNREFUSED']);
  });
});
