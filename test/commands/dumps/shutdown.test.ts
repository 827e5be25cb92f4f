import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { createCluster, createEngine } from '../../../src/index.js';
import { listen, loadRdb, setRdbFile } from '../../../src/node/index.js';
import { Redis } from '../../../src/node/ioredis.js';
import { temporaryFolder } from '../../rdb/temporary-folder.js';
import { scenario } from '../../support/conformance.js';

scenario('a refused SHUTDOWN', [
  'SHUTDOWN x',
  'SHUTDOWN SAVE NOSAVE',
  'SHUTDOWN ABORT NOW',
  'SHUTDOWN ABORT abort',
  `EVAL "return redis.pcall('SHUTDOWN')" 0`,
  'MULTI',
  'SHUTDOWN',
  'EXEC',
]);

test('SHUTDOWN answers nothing, runs nothing more and closes the port', async () => {
  const engine = createEngine();
  const waiting = expect(engine.connect().blpop('q', 0)).rejects.toThrow('closed');
  const { port } = await listen(engine);
  const socket = connect(port, '127.0.0.1');
  socket.write('PING\r\nSHUTDOWN NOSAVE NOW\r\nPING\r\n');
  expect(await text(socket)).toBe('+PONG\r\n');
  await waiting;
  expect(() => engine.connect()).toThrow('The engine is closed');
  await expect(once(connect(port, '127.0.0.1'), 'connect')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
});

test('an attached ioredis sees its connection end', async () => {
  const redis = new Redis({ engine: createEngine() });
  await expect(redis.shutdown()).rejects.toThrow('Connection is closed');
});

test('SHUTDOWN SAVE keeps the data, or else the server', () => {
  const engine = createEngine();
  const redis = engine.connect();
  redis.set('k', 'v');
  expect(() => redis.shutdown({ save: true })).toThrow('no RDB file is named');
  const file = join(temporaryFolder(), 'dump.rdb');
  setRdbFile(engine, file);
  redis.shutdown({ save: true });
  expect(() => redis.ping()).toThrow('closed');

  const next = createEngine();
  loadRdb(next, file);
  expect(next.connect().get('k')).toBe('v');
  next.connect().shutdown({ save: true, force: true });
  expect(() => next.connect()).toThrow('closed');
});

test("SHUTDOWN stops one of a cluster's nodes, which can start again", () => {
  const cluster = createCluster();
  cluster.nodes[1].connect().shutdown();
  expect(cluster.nodes.map(({ isUp }) => isUp)).toEqual([true, false, true]);
  cluster.nodes[1].start();
  expect(cluster.nodes[1].connect().ping()).toBe('PONG');
});
