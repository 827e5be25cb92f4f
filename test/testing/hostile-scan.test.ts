import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { serverOf } from '../../src/api/engine.js';
import { createEngine } from '../../src/index.js';
import { hostileScan } from '../../src/testing/index.js';
import { names, start } from './support.js';

const SCANS = [
  { scan: ['SCAN'], add: (name) => ['SET', name, 'v'], remove: (name) => ['DEL', name] },
  { scan: ['SSCAN', 'c'], add: (name) => ['SADD', 'c', name], remove: (name) => ['SREM', 'c', name] },
  { scan: ['HSCAN', 'c'], add: (name) => ['HSET', 'c', name, 'v'], remove: (name) => ['HDEL', 'c', name], value: 'v' },
  { scan: ['ZSCAN', 'c'], add: (name) => ['ZADD', 'c', 5, name], remove: (name) => ['ZREM', 'c', name], value: '5' },
];

const TINY_ENCODINGS = {
  'set-max-listpack-entries': 8,
  'hash-max-listpack-entries': 8,
  'zset-max-listpack-entries': 8,
};

describe.each(SCANS)('$scan.0', ({ scan, add, remove, value }) => {
  function* pages(redis, ...options) {
    let cursor = '0';
    for (let calls = 0; calls === 0 || cursor !== '0'; calls++) {
      if (calls > 20_000) throw new Error('The scan does not end');
      const [next, items] = redis.call(...scan, cursor, ...options);
      if (value && items.some((item, i) => i % 2 === 1 && item !== value)) throw new Error('A pair was split');
      cursor = next;
      yield value ? items.filter((_, i) => i % 2 === 0) : items;
    }
  }

  test('keeps the guarantee and ends, whatever changes meanwhile', () => {
    const change = fc.record({
      adds: fc.boolean(),
      from: fc.nat(200),
      count: fc.nat(60),
      switches: fc.boolean(),
      ms: fc.nat(150),
    });
    const run = fc.record({
      seed: fc.nat(),
      size: fc.nat(150),
      count: fc.integer({ min: 1, max: 30 }),
      clustered: fc.boolean(),
      changes: fc.array(change, { maxLength: 12, size: 'max' }),
    });
    const property = fc.property(run, ({ seed, size, count, clustered, changes }) => {
      const engine = createEngine({
        seed,
        clock: 'manual',
        config: { ...TINY_ENCODINGS, 'cluster-enabled': clustered },
      });
      const redis = engine.connect();
      if (clustered) redis.call('CLUSTER', 'ADDSLOTSRANGE', 0, 16383);
      for (const name of names('n', size)) redis.call(...add(name));
      const always = new Set(names('n', size));
      const present = new Set(always);
      let mode = hostileScan(engine);
      let calls = 0;
      for (const page of pages(redis, 'COUNT', count)) {
        for (const name of page) {
          if (!present.has(name)) throw new Error(`${name} was returned while absent`);
          always.delete(name);
        }
        const { adds, from = 0, count = 0, switches, ms = 0 } = changes[calls++] ?? {};
        for (const name of names('n', from + count).slice(from)) {
          redis.call(...(adds ? add(name) : remove(name)));
          present[adds ? 'add' : 'delete'](name);
          if (!adds) always.delete(name);
        }
        if (switches) mode = mode ? mode.remove() : hostileScan(engine);
        engine.clock.advance(ms);
      }
      expect([...always]).toEqual([]);
    });
    fc.assert(property, { seed: 5, numRuns: 60 });
  });

  test.each([1, 2, 3, 5, 40, 700])('exposes the classic bugs with %i elements', (size) => {
    for (let seed = 0; seed < (size > 5 ? 2 : 20); seed++) {
      const { engine, redis } = start({ seed });
      for (const name of names('n', size)) redis.call(...add(name));
      hostileScan(engine);
      for (const options of [[], ['COUNT', 100_000], ['MATCH', 'n0']]) {
        const all = [...pages(redis, ...options)];
        const distinct = new Set(all.flat()).size;
        // Stopping at an empty page, or after the first, finds nothing.
        expect(all[0]).toEqual([]);
        expect(all.flat().length).toBeGreaterThan(distinct);
        expect(distinct).toBe(options[0] === 'MATCH' ? 1 : size);
      }
    }
  });

  test('really resizes, both ways, and keeps the memory figure right', () => {
    const { engine, redis } = start({ config: TINY_ENCODINGS });
    for (const name of names('n', 200)) redis.call(...add(name));
    hostileScan(engine);
    const { contents } = serverOf(engine).keyspace.databases[0];
    const table = contents.peek('c')?.table ?? contents.keys.tables[0];
    const seen = new Set();
    for (const _ of pages(redis))
      if (table.isRehashing) seen.add(table.target.length > table.main.length ? 'grow' : 'shrink');
    expect(seen).toEqual(new Set(['grow', 'shrink']));
    for (const name of names('n', 200)) redis.call(...remove(name));
    expect(contents.dataBytes).toBe(0);
  });

  test('gives the errors and the empty answers of a plain scan', () => {
    const requests = [
      ['x'],
      ['0', 'COUNT', '0'],
      ['0', 'MATCH'],
      ['0', 'NOVALUES', 'x'],
      ['0', 'MATCH', 'none', 'COUNT'],
    ];
    const answers = (isHostile) => {
      const { engine, redis } = start();
      if (isHostile) hostileScan(engine);
      const ask = () => requests.map((request) => String(redis.connection.run([...scan, ...request])));
      const whenMissing = [...ask(), redis.call(...scan, '0')];
      redis.call(...add('n'));
      const whenPresent = ask();
      redis.set('c', 'text');
      return [whenMissing, whenPresent, ask()];
    };
    expect(answers(true)).toEqual(answers(false));
  });
});

test('reaches scripts, transactions and NOVALUES, and can be removed', () => {
  const { engine, redis } = start();
  redis.hset('h', { a: 1, b: 2, c: 3 });
  const mode = hostileScan(engine);
  hostileScan(engine).remove();
  expect(redis.call('EVAL', "return redis.call('SCAN', 0)[2]", 0)).toEqual([]);
  const [[cursor, page]] = redis.multi().call('HSCAN', 'h', 0).exec();
  expect(page).toEqual([]);
  expect(redis.call('HSCAN', 'h', cursor, 'NOVALUES')[1]).toEqual(['a', 'b']);
  mode.remove();
  expect(redis.scan('0')).toEqual({ cursor: '0', keys: ['h'] });
});
