import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';
import { addFault, dump, seed } from '../../src/testing/index.js';
import { fill, hiddenState, start } from './support.js';

const sample = JSON.parse(readFileSync(new URL('fixture-sample.json', import.meta.url), 'utf8'));

test('the stored sample loads, and dumps to the same text', () => {
  const { engine, redis } = start();
  seed(engine, sample);
  expect(JSON.stringify(dump(engine))).toBe(JSON.stringify(sample));
  const answers = {
    'HGET __proto__ __proto__': 'kept',
    'GET greeting': 'héllo',
    'LRANGE queue 0 -1': ['b', 'a', 'b'],
    'ZRANGE scores 0 -1 WITHSCORES': ['bob', '-inf', 'ada', '1.5'],
    'PTTL session': 60_000,
    'SISMEMBER tags old': 1,
    'HPTTL user:1 FIELDS 2 name otp': [-1, 30_000],
    'XRANGE events 3 +': [['3-0', ['tag', 'a', 'tag', 'b']]],
    'XPENDING events mailers - + 1': [['1-0', 'ada', 250, 2]],
  };
  for (const [request, reply] of Object.entries(answers)) expect(redis.call(...request.split(' '))).toEqual(reply);
  expect(redis.get(Uint8Array.of(255, 0))).toBe('<hex>');
  expect(() => redis.call('XADD', 'events', '4-0', 'f', 'v')).toThrow('equal or smaller');
  engine.clock.advance(60_001);
  expect([redis.get('session'), redis.hget('user:1', 'otp')]).toEqual([null, null]);
});

test('what commands wrote survives JSON into another engine, and the dump disturbs nothing', () => {
  const { engine, redis } = start();
  fill(engine);
  const before = hiddenState(engine);
  const dumped = dump(engine);
  expect(hiddenState(engine)).toEqual(before);
  expect([dumped.dead, dumped.hash.hash.m3]).toEqual([undefined, undefined]);

  const copy = start({ seed: 2, now: engine.clock.now() });
  seed(copy.engine, JSON.parse(JSON.stringify(dumped)));
  expect(JSON.stringify(dump(copy.engine))).toBe(JSON.stringify(dumped));
  for (const request of ['PFCOUNT visitors', 'XINFO GROUPS stream', 'ZRANGE zset 0 -1', 'OBJECT ENCODING set']) {
    expect(copy.redis.call(...request.split(' '))).toEqual(redis.call(...request.split(' ')));
  }
});

test('any bytes and any score survive, in every place', () => {
  const awkward = ['__proto__', '<hex>00', '', '7', '\ufeffa', '\ufffd'].map((text) => new TextEncoder().encode(text));
  const bytes = fc.oneof(fc.uint8Array({ maxLength: 6 }), fc.constantFrom(...awkward));
  const property = fc.property(bytes, bytes, fc.double({ noNaN: true }), (a, b, score) => {
    const writes = [
      ['SET', a],
      ['RPUSH', a, b],
      ['SADD', a, b],
      ['HSET', a, b],
      ['ZADD', score, a],
      ['XADD', '1', b, a, a, b],
    ];
    for (const [name, ...rest] of writes) {
      const [from, to] = [createEngine(), createEngine()];
      from.connect().call(name, b, ...rest);
      seed(to, JSON.parse(JSON.stringify(dump(from))));
      expect(to.connect().call('DEBUG', 'DIGEST')).toBe(from.connect().call('DEBUG', 'DIGEST'));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('takes looser input, replaces only the keys it names, and wakes a waiting client', async () => {
  const { engine, redis, other } = start();
  redis.select(2);
  other.select(2);
  redis.mset({ kept: 1, gone: 1 });
  redis.set('n', 1, { ex: 5 });
  const popped = other.blpop('jobs', 0);
  addFault(engine, { effect: 'drop' });
  const fixture = {
    n: 5,
    gone: { list: [] },
    jobs: { list: [1, 2n] },
    h: { hash: new Map([[1, Uint8Array.of(97)]]), ttl: 2 },
  };
  seed(engine, fixture, { db: 2 });
  await popped;
  expect(dump(engine, { db: 2 })).toEqual({
    kept: '1',
    n: '5',
    jobs: { list: ['2'] },
    h: { hash: { 1: 'a' }, pttl: 2000 },
  });
  expect(dump(engine, { db: 2, match: 'h*', ttls: false })).toEqual({ h: { hash: { 1: 'a' } } });
});

const entry = { id: '1-0', fields: { f: 'v' } };

test.each([
  [null, 'A value must be text, or an object'],
  [undefined, 'not undefined'],
  [true, 'not boolean'],
  [['a'], 'exactly one of string, list'],
  [{ name: 'Ada' }, 'exactly one of'],
  [{ list: [], set: [] }, 'exactly one of'],
  [{ string: 'v', expires: 5 }, "Unknown option 'expires'"],
  [{ string: 'v', ttl: -1 }, 'ttl must be a whole number'],
  [{ string: 'v', ttl: 1, pttl: 1 }, 'not both'],
  [{ string: 'v', ttl: '9223372036854775807' }, 'too long'],
  ['<hex>f', '<hex> must be followed'],
  [{ list: 'abc' }, 'list must be an array'],
  [{ set: ['a', null] }, 'set[1]: '],
  [{ hash: { f: {} } }, 'hash["f"]: '],
  [{ hash: new Date() }, 'hash: Expected an object'],
  [{ hash: { f: 'v' }, fieldPttls: { g: 1 } }, 'fieldPttls["g"]: The hash has no such field'],
  [{ zset: { m: 'high' } }, 'zset["m"]: A score must be'],
  [{ zset: { m: Number.NaN } }, 'A score must be'],
  [{ stream: [entry, entry] }, 'stream[1]: id must be above 1-0'],
  [{ stream: [{ id: '*', fields: {} }] }, 'must be a stream id'],
  [{ stream: [{ id: '1', fields: {} }] }, 'at least one field'],
  [{ stream: [entry], lastId: '0-1' }, 'lastId is below'],
  [
    { stream: [entry], groups: { g: { pending: [{ id: '1' }, { id: '1' }] } } },
    'groups["g"]: pending[1]: The id is given twice',
  ],
])('refuses %j, naming the key, and loads nothing', (bad, cause) => {
  const { engine, redis } = start();
  redis.set('first', 'old');
  const load = () => seed(engine, { first: 'new', second: { list: ['a'] }, bad });
  expect(load).toThrow('fixture["bad"]: ');
  expect(load).toThrow(cause);
  expect(dump(engine)).toEqual({ first: 'old' });
});

test('refuses bad options', () => {
  const { engine } = start();
  expect(() => seed(engine, 'text')).toThrow('fixture: Expected an object');
  expect(() => seed(engine, {}, { db: 16 })).toThrow('from 0 to 15');
  expect(() => dump(engine, { ttl: false })).toThrow("Unknown option 'ttl'");
});
