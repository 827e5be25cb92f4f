import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { serverOf } from '../../src/api/engine.js';
import { createEngine } from '../../src/index.js';
import { listen } from '../../src/node/index.js';
import { Interception } from '../../src/server/interception.js';
import { addFault, clearFaults } from '../../src/testing/index.js';
import { start } from './support.js';

const dropped = expect.objectContaining({ code: 'ECONNRESET' });

describe('with the typed client', () => {
  test.each([
    ['lose-reply', '1'],
    ['drop', null],
  ])('%s ends the connection', (effect, stored) => {
    const { engine, redis, other } = start();
    const fault = addFault(engine, { command: 'incr', times: 1, effect });
    expect(() => redis.incr('n')).toThrow(dropped);
    expect(other.get('n')).toBe(stored);
    expect(() => redis.ping()).toThrow('closed');
    expect(other.incr('m')).toBe(1);
    expect(fault.count).toBe(1);
    addFault(engine, { effect });
    expect(() => other.call('INCR', 'n')).toThrow(dropped);
  });

  test('a queued command loses the reply of its EXEC, but gets an error as it is queued', () => {
    const { engine, redis, other } = start();
    addFault(engine, { command: 'incr', times: 1, effect: 'lose-reply' });
    expect(() => redis.multi().set('a', 1).incr('n').exec()).toThrow(dropped);
    expect(other.mget('a', 'n')).toEqual(['1', '1']);
    addFault(engine, { command: 'incr', effect: 'error', error: 'OOM' });
    expect(() => other.multi().set('a', 2).incr('n').exec()).toThrow('EXECABORT');
    expect(other.mget('a', 'n')).toEqual(['1', '1']);
  });

  test('a blocking command loses its reply when it is served, even if the fault has gone', async () => {
    const { engine, redis, other } = start();
    const fault = addFault(engine, { command: 'blpop', effect: 'lose-reply' });
    const popped = redis.blpop('jobs', 0);
    fault.remove();
    other.rpush('jobs', 'a', 'b');
    await expect(popped).rejects.toThrow(dropped);
    expect(other.lrange('jobs', 0, -1)).toEqual(['b']);
    expect(serverOf(engine).use(Interception).faults).toBeUndefined();
  });

  test('a delay moves the clock under a synchronous call, and makes call() wait for it', async () => {
    const { engine, redis } = start();
    redis.set('k', 'v', { px: 1000 });
    addFault(engine, { command: 'pttl', effect: 'delay', ms: 300 });
    expect(redis.pttl('k')).toBe(700);
    const late = redis.call('PTTL', 'k');
    engine.clock.advance(299);
    expect(() => redis.ping()).toThrow('waiting');
    engine.clock.advance(1);
    expect(await late).toBe(400);
  });

  test('a hold runs `meanwhile` first, whose own commands pass', () => {
    const { engine, redis, other } = start();
    addFault(engine, { command: 'incr', effect: 'hold', meanwhile: () => other.incr('n') });
    expect([redis.incr('n'), redis.incr('n')]).toEqual([2, 4]);
  });

  test('a hold before EXEC spoils a WATCH', () => {
    const { engine, redis, other } = start();
    addFault(engine, { command: 'exec', effect: 'hold', meanwhile: () => other.set('k', 'theirs') });
    redis.watch('k');
    expect(redis.multi().set('k', 'mine').exec()).toBeNull();
  });

  test('a synchronous call that would have to wait is refused and never run', async () => {
    const { engine, redis } = start();
    addFault(engine, { command: 'incr', effect: 'hold' });
    addFault(engine, { command: 'decr', effect: 'hold', meanwhile: async () => {} });
    expect(() => redis.incr('n')).toThrow('INCR was not run: a fault holds it');
    expect(() => redis.decr('n')).toThrow('DECR was not run');
    clearFaults(engine);
    await Promise.resolve();
    expect(redis.get('n')).toBeNull();
  });

  test('a request meets the later faults after a wait', () => {
    const { engine, redis, other } = start();
    const before = engine.clock.now();
    addFault(engine, { command: 'incr', effect: 'delay', ms: 5 });
    addFault(engine, { command: 'incr', effect: 'delay', ms: 7 });
    addFault(engine, { command: 'incr', effect: 'lose-reply' });
    expect(() => redis.incr('n')).toThrow(dropped);
    expect([other.get('n'), engine.clock.now() - before]).toEqual(['1', 12]);
  });

  test('removing faults releases what they hold, and takes them out of the path', async () => {
    const { engine, redis } = start();
    addFault(engine, { effect: 'hold' });
    addFault(engine, { effect: 'drop' });
    const held = redis.call('INCR', 'n');
    clearFaults(engine);
    expect(await held).toBe(1);
    expect(serverOf(engine).use(Interception).faults).toBeUndefined();
  });

  test('a client that leaves while delayed never has its command run', async () => {
    const { engine, redis, other } = start();
    addFault(engine, { command: 'incr', effect: 'delay', ms: 5 });
    const late = redis.call('INCR', 'n');
    redis.close();
    await expect(late).rejects.toThrow('closed');
    engine.clock.advance(5);
    expect(other.get('n')).toBeNull();
  });

  test('refuses new connections only', () => {
    const { engine, redis } = start();
    addFault(engine, { effect: 'refuse-connections', times: 1 });
    expect(() => engine.connect()).toThrow(expect.objectContaining({ code: 'ECONNREFUSED' }));
    expect([redis.ping(), engine.connect().ping()]).toEqual(['PONG', 'PONG']);
  });
});

describe('selectors', () => {
  const REQUESTS = [
    'SET user:1 v',
    'GET user:1',
    'MGET a user:2',
    'GET a',
    'CONFIG GET hz',
    'SELECT 0',
    'PING',
    'DEL a',
  ];

  function struck(rule) {
    const { engine, redis } = start();
    redis.call('CLIENT', 'SETNAME', 'worker');
    const fault = addFault(engine, { effect: 'error', error: 'ERR boom', ...rule(redis, engine) });
    return REQUESTS.filter((request) => {
      const before = fault.count;
      serverOf(engine).clients.get(1).output.run(request.split(' '));
      return fault.count > before;
    });
  }

  const allButHandshake = REQUESTS.filter((request) => request !== 'SELECT 0');

  test.each([
    [() => ({}), allButHandshake],
    [() => ({ command: 'GET' }), ['GET user:1', 'GET a']],
    [() => ({ command: ['select', 'config'] }), ['CONFIG GET hz', 'SELECT 0']],
    [() => ({ command: 'config get' }), ['CONFIG GET hz']],
    [() => ({ key: 'user:*' }), ['SET user:1 v', 'GET user:1', 'MGET a user:2']],
    [() => ({ key: 'user:*', after: 1, times: 1 }), ['GET user:1']],
    [() => ({ command: 'get', key: 'a', client: 'worker' }), ['GET a']],
    [(redis) => ({ client: redis.binary }), allButHandshake],
    [() => ({ client: 1 }), allButHandshake],
    [() => ({ client: 'web' }), []],
    [(_, engine) => ({ client: engine.connect() }), []],
    [() => ({ error: 'READONLY' }), ['SET user:1 v', 'DEL a']],
    [() => ({ error: 'OOM' }), ['SET user:1 v']],
    [() => ({ error: 'LOADING', key: 'a' }), ['MGET a user:2', 'GET a', 'DEL a']],
  ])('%s', (rule, expected) => expect(struck(rule)).toEqual(expected));

  test.each([
    [undefined, 'effect must be one of'],
    [{ effect: 'explode' }, 'effect must be one of'],
    [{ effect: 'drop', commands: 'get' }, "Unknown option 'commands'"],
    [{ effect: 'drop', ms: 5 }, "Unknown option 'ms'"],
    [{ effect: 'refuse-connections', key: 'a' }, "Unknown option 'key'"],
    [{ effect: 'drop', command: 'inc' }, "no command called 'inc'"],
    [{ effect: 'drop', command: [] }, 'at least one'],
    [{ effect: 'drop', times: 1.5 }, 'times must be'],
    [{ effect: 'drop', client: {} }, 'client must be'],
    [{ effect: 'drop', key: /a/ }, 'must be a string'],
    [{ effect: 'delay' }, 'ms must be'],
    [{ effect: 'error' }, 'error must be'],
    [{ effect: 'error', error: 'LODING' }, 'one of LOADING'],
  ])('refuses %j', (rule, message) => {
    const { engine, redis } = start();
    expect(() => addFault(engine, rule)).toThrow(message);
    expect(redis.get('k')).toBeNull();
  });
});

describe('over TCP', () => {
  async function open(engine) {
    const listener = await listen(engine);
    onTestFinished(() => listener.close());
    const socket = connect({ port: listener.port, host: listener.host });
    onTestFinished(() => void socket.destroy());
    await once(socket, 'connect');
    return socket;
  }

  const PIPELINE = 'SET a 1\r\nINCR n\r\nSET b 1\r\nQUIT\r\n';

  test.each([
    [{ effect: 'lose-reply' }, '+OK\r\n', ['1', null]],
    [{ effect: 'drop' }, '+OK\r\n', [null, null]],
    [{ effect: 'error', error: 'ERR a\r\n+b' }, '+OK\r\n-ERR a  +b\r\n+OK\r\n+OK\r\n', [null, '1']],
    [{ effect: 'delay', ms: 20 }, '+OK\r\n:1\r\n+OK\r\n+OK\r\n', ['1', '1']],
    [{ effect: 'hold', meanwhile: () => vi.waitFor(() => {}) }, '+OK\r\n:1\r\n+OK\r\n+OK\r\n', ['1', '1']],
  ])("%j keeps a pipeline's replies in order", async (rule, replies, stored) => {
    const engine = createEngine();
    addFault(engine, { command: 'incr', ...rule });
    const socket = await open(engine);
    socket.write(PIPELINE);
    expect(await text(socket)).toBe(replies);
    expect(engine.connect().mget('n', 'b')).toEqual(stored);
  });

  test('nothing runs after a blocking command whose reply is lost', async () => {
    const { engine, redis } = start();
    const fault = addFault(engine, { command: 'blpop', effect: 'lose-reply' });
    const socket = await open(engine);
    socket.write('PING\r\nBLPOP jobs 0\r\nSET b 1\r\n');
    await fault.reached;
    redis.rpush('jobs', 'a');
    expect(await text(socket)).toBe('+PONG\r\n');
    expect(redis.exists('jobs', 'b')).toBe(0);
  });

  test('a refused connection is closed unanswered', async () => {
    const { engine } = start();
    addFault(engine, { effect: 'refuse-connections' });
    expect(await text(await open(engine))).toBe('');
  });
});
