import { EventEmitter } from 'node:events';
import { expect, test } from 'vitest';
import { serverOf } from '../../src/api/engine.js';
import { createEngine } from '../../src/index.js';
import { serveSocket } from '../../src/node/socket-session.js';

/** Sends a write through a mock socket, so that no address is ever bound or dialled. */
function visit(engine, remoteAddress, { path = undefined, login = '' } = {}) {
  const seen = { output: '', isClosed: false };
  const socket = Object.assign(new EventEmitter(), {
    remoteAddress,
    writableLength: 0,
    write(bytes) {
      seen.output += bytes;
      return true;
    },
    destroySoon() {
      seen.isClosed = true;
    },
  });
  serveSocket(serverOf(engine), socket, path, expect.unreachable);
  socket.emit('data', Buffer.from(`${login}INCR visits\r\n`));
  return seen;
}

const REMOTE = '192.0.2.1';
const SERVED = { output: ':1\r\n', isClosed: false };
const REFUSED = { output: expect.stringMatching(/^-DENIED [^\n]+\r\n$/), isClosed: true };

test.each(['127.0.0.1', '127.9.9.9', '::1', '::ffff:127.0.0.1'])('serves %s', (address) => {
  expect(visit(createEngine(), address)).toEqual(SERVED);
});

test('serves a Unix socket', () => {
  expect(visit(createEngine(), undefined, { path: 'redis.sock' })).toEqual(SERVED);
});

test.each([REMOTE, '192.0.2.127', '::ffff:192.0.2.1', '2001:db8::1', '::10', undefined])(
  'refuses %s, and runs nothing that it sent',
  (address) => {
    const engine = createEngine();
    expect(visit(engine, address)).toEqual(REFUSED);
    expect([engine.connect().get('visits'), serverOf(engine).clients.size]).toEqual([null, 1]);
  },
);

test("follows the default user's password, and no other user's", () => {
  const engine = createEngine();
  const admin = engine.connect();
  admin.aclSetuser('app', ['on', '>secret', '~*', '+@all']);
  expect(visit(engine, REMOTE, { login: 'AUTH app secret\r\n' })).toEqual(REFUSED);
  admin.aclSetuser('default', '>root');
  expect(visit(engine, REMOTE).output).toMatch(/^-NOAUTH /);
  expect(visit(engine, REMOTE, { login: 'AUTH app secret\r\n' }).output).toBe('+OK\r\n:1\r\n');
  admin.aclSetuser('default', 'nopass');
  expect(visit(engine, REMOTE)).toEqual(REFUSED);
  admin.configSet({ 'protected-mode': 'no' });
  expect(visit(engine, REMOTE).output).toBe(':2\r\n');
});
