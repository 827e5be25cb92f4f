import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { serverOf } from '../../src/api/engine.js';
import { createEngine } from '../../src/index.js';
import { listen } from '../../src/node/index.js';
import { encodeReply } from '../../src/protocol/encode.js';
import { IOREDIS, NODE_REDIS } from './clients.js';

const MB = 1024 * 1024;
const PATIENCE = { timeout: 60_000, interval: 5 };

async function start() {
  const engine = createEngine();
  const listener = await listen(engine);
  onTestFinished(() => listener.close());
  const open = async () => {
    const socket = connect({ port: listener.port, host: listener.host, noDelay: true }).setEncoding('latin1');
    onTestFinished(() => void socket.destroy());
    await once(socket, 'connect');
    return socket.on('error', () => {});
  };
  return { engine, listener, open, redis: engine.connect(), server: serverOf(engine) };
}

/** Sends the last of the input, and reads until the server closes. */
async function finish(socket, input = '') {
  return (await socket.end(input, 'latin1').toArray()).join('');
}

test("one connection's unread input survives another's, though they are read into one buffer", async () => {
  const { open, server } = await start();
  const [halfSent, blocked, other] = [await open(), await open(), await open()];
  const inputs = ['*2\r\n$4\r\nECHO\r\n$9\r\nfirst', 'BLPOP list 0\r\nECHO second\r\n'];
  halfSent.write(inputs[0]);
  blocked.write(inputs[1]);
  await vi.waitFor(() => expect(server.stats.inputBytes).toBe(inputs.join('').length), PATIENCE);
  expect(await finish(other, `RPUSH list ${'x'.repeat(60)}\r\n`)).toBe(':1\r\n');
  expect(await finish(halfSent, 'half\r\n')).toBe(encodeReply('firsthalf', 2));
  expect(await finish(blocked)).toBe(encodeReply(['list', 'x'.repeat(60)], 2) + encodeReply('second', 2));
});

describe('real clients', () => {
  test.each(IOREDIS)('$name', async ({ real, options }) => {
    const { listener, redis } = await start();
    const client = new real(listener.url, options);
    onTestFinished(() => client.disconnect());
    await client.multi().hset('h', 'f', 'é').zadd('z', 1.5, 'm').exec();
    expect([await client.hgetall('h'), await client.zscore('z', 'm')]).toEqual([{ f: 'é' }, '1.5']);
    await client.subscribe('c');
    redis.publish('c', 'hello');
    expect(await once(client, 'message')).toEqual(['c', 'hello']);
  });

  test.each(NODE_REDIS)('$name', async ({ real, options }) => {
    const { listener, redis } = await start();
    const client = await real.createClient({ url: listener.url, ...options }).connect();
    onTestFinished(() => client.destroy());
    await client.multi().hSet('h', 'f', 'é').zAdd('z', { score: 1.5, value: 'm' }).exec();
    expect([await client.hGetAll('h'), await client.zScore('z', 'm')]).toEqual([{ f: 'é' }, 1.5]);
    const message = new Promise((resolve) => client.subscribe('c', resolve).then(() => redis.publish('c', 'hello')));
    expect(await message).toBe('hello');
  });
});

describe('the listener', () => {
  test('binds loopback, drops its own clients on closing, and leaves the engine', async () => {
    const { listener, open, redis, server } = await start();
    expect(listener.url).toBe(`redis://127.0.0.1:${listener.port}`);
    expect(redis.call('CONFIG', 'GET', 'port')).toEqual(['port', String(listener.port)]);
    const socket = await open();
    socket.write('INCR n\r\nBLPOP q 0\r\n');
    await once(socket, 'data');
    await Promise.all([listener[Symbol.asyncDispose](), listener.close(), once(socket, 'close')]);
    expect([redis.get('n'), server.clients.size]).toEqual(['1', 1]);
  });

  test('closes with its engine', async () => {
    const { engine, open } = await start();
    engine.close();
    await expect(open()).rejects.toThrow('ECONNREFUSED');
    await expect(listen(engine)).rejects.toThrow('The engine is closed');
  });

  test('names what stops it from starting', async () => {
    const { engine, listener } = await start();
    await expect(listen(engine, { port: listener.port })).rejects.toThrow('EADDRINUSE');
    await expect(listen(engine, { prot: 1 })).rejects.toThrow("Unknown option 'prot'");
    await expect(listen(engine, { port: 1, path: 'x' })).rejects.toThrow('either a path');
  });

  test.skipIf(process.platform === 'win32')('serves a Unix socket, and removes it', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'keyspace-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const path = join(folder, 'socket');
    const listener = await listen(createEngine(), { path });
    expect(await finish(connect(path), 'PING\r\n')).toBe('+PONG\r\n');
    await listener.close();
    expect(existsSync(path)).toBe(false);
  });
});

describe('under stress', () => {
  test('1,000 connections at once', async () => {
    const { open, redis, server } = await start();
    const sockets = [];
    // In batches, since some systems queue only 128 connections that wait to be accepted.
    while (sockets.length < 1000) sockets.push(...(await Promise.all(Array.from({ length: 100 }, open))));
    await vi.waitFor(() => expect(server.clients.size).toBe(1001), PATIENCE);
    const replies = await Promise.all(sockets.map((socket) => finish(socket, 'INCR n\r\n')));
    expect([new Set(replies).size, redis.get('n'), server.clients.size]).toEqual([1000, '1000', 1]);
  });

  test('a client that never reads costs little, delays nobody, and can be killed', async () => {
    const { open, redis, server } = await start();
    redis.set('big', 'x'.repeat(MB));
    (await open()).write('GET big\r\n'.repeat(100_000));
    await vi.waitFor(() => expect(server.stats.inputBytes).toBe(900_000), PATIENCE);
    expect(server.stats.outputBytes).toBeLessThan(64 * MB);
    expect(await finish(await open(), 'CLIENT KILL TYPE normal\r\n')).toBe(':2\r\n');
  });

  test('a client that sends a whole pipeline before reading gets every reply', async () => {
    const { open } = await start();
    const socket = await open();
    const value = 'x'.repeat(MB);
    await new Promise((resolve) => socket.write(encodeReply(['ECHO', value], 2).repeat(40), resolve));
    expect((await finish(socket)).length).toBe(40 * encodeReply(value, 2).length);
  });

  test('a subscriber that falls behind is dropped', async () => {
    const { open, redis, server } = await start();
    (await open()).write('SUBSCRIBE c\r\n');
    await vi.waitFor(() => expect(redis.publish('c', '')).toBe(1), PATIENCE);
    const message = 'x'.repeat(MB);
    let delivered = 0;
    while (delivered < 200 && redis.publish('c', message) === 1) delivered++;
    expect(delivered).toBeGreaterThanOrEqual(32);
    expect(server.stats.outputBufferDisconnections).toBe(1);
  });

  test('a frame sent byte by byte', async () => {
    const { open, server } = await start();
    const socket = await open();
    for (const [i, byte] of [...encodeReply(['ECHO', 'a\r\n\xff'], 2)].entries()) {
      socket.write(byte, 'latin1');
      await vi.waitFor(() => expect(server.stats.inputBytes).toBe(i + 1), PATIENCE);
    }
    expect(await finish(socket)).toBe('$4\r\na\r\n\xff\r\n');
  });

  test('a 100 MB value', async () => {
    const { open } = await start();
    const input = `${encodeReply(['SET', 'k', 'x'.repeat(100 * MB)], 2)}STRLEN k\r\n`;
    expect(await finish(await open(), input)).toBe(`+OK\r\n:${100 * MB}\r\n`);
  });

  test.each(['end', 'resetAndDestroy'])('leaving by %s inside MULTI applies nothing', async (leave) => {
    const { open, redis, server } = await start();
    const socket = await open();
    socket.write('SET kept 1\r\nWATCH k\r\nMULTI\r\nSET k 1\r\nEXE');
    await once(socket, 'data');
    socket[leave]();
    await vi.waitFor(() => expect(server.clients.size).toBe(1), PATIENCE);
    expect(redis.keys('*')).toEqual(['kept']);
  });

  test('a bad frame closes that connection only', async () => {
    const { open } = await start();
    const [bad, good] = [await open(), await open()];
    bad.write('*1\r\n$-1\r\n');
    expect((await bad.toArray()).join('')).toBe('-ERR Protocol error: invalid bulk length\r\n');
    expect(await finish(good, 'PING\r\n')).toBe('+PONG\r\n');
  });
});
