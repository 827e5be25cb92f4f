import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAdapter, createShardedAdapter } from '@socket.io/redis-adapter';
import { Server } from 'socket.io';
import { io } from 'socket.io-client';
import { expect, test } from 'vitest';
import { closing, PATIENCE, servedEngine } from './served-engine.js';

test.each([
  ['ioredis', 'plain', createAdapter],
  ['nodeRedis', 'plain', createAdapter],
  ['nodeRedis', 'sharded', createShardedAdapter],
] as const)(
  "two servers reach each other's sockets through %s and the %s adapter",
  async (kind, _name, adapter) => {
    const served = await servedEngine();
    async function start() {
      const [publisher, subscriber] = [await served[kind](), await served[kind]()];
      const http = createServer().listen(0, '127.0.0.1');
      await once(http, 'listening');
      const server = closing(new Server(http, { adapter: adapter(publisher, subscriber) }));
      server.on('connection', (socket) => socket.join('room'));
      return { server, port: (http.address() as AddressInfo).port };
    }
    const [near, far] = [await start(), await start()];
    const client = closing(io(`http://127.0.0.1:${far.port}`, { transports: ['websocket'] }));
    const heard: unknown[] = [];
    client.on('news', (news) => heard.push(news));
    await expect.poll(async () => (await near.server.in('room').fetchSockets()).length, PATIENCE).toBe(1);

    near.server.to('elsewhere').emit('news', 'unheard');
    near.server.emit('news', { bytes: Buffer.from([0, 255]) });
    await expect.poll(() => heard, PATIENCE).toEqual([{ bytes: Buffer.from([0, 255]) }]);
  },
  30_000,
);
