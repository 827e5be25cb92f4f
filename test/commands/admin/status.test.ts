import { expect, test } from 'vitest';
import { createEngine, ReplyError } from '../../../src/index.js';
import { describeHost } from '../../../src/node/host.js';
import { custom, masked, type Step, scenario, shape, sleep, waitFor } from '../../support/conformance.js';

/** The lines of INFO that start with one of `names`. */
function info(section: string, ...names: string[]): Step {
  const wanted = new RegExp(`^(${names.join('|')}).*`, 'gm');
  return custom(`INFO ${section}`, (text) =>
    (text as string)
      .replace(/usec(_per_call)?=[\d.]+,|,slowlog_.*/g, '')
      .match(wanted)
      ?.sort(),
  );
}

describeHost();

/** Those that docs/configuration.md lists as left out, and those that come with a socket, a module or a newer Node. */
const UNKNOWN =
  /^(redis_build_id|atomicvar_api|used_cpu_\w+_main_thread|\w*eventloop_(?!duration_cmd)\w+|listener\d|module|server_name):/;

scenario("INFO has Redis's sections and fields, in its order", [
  custom('INFO', (text) =>
    (text as string)
      .split('\r\n')
      .filter((line) => line !== '' && !UNKNOWN.test(line))
      .map((line) => line.split(':')[0]),
  ),
]);

test("INFO has the event loop's figures", () => {
  const text = createEngine().connect().call('INFO', 'stats') as string;
  const micros = Number(/^eventloop_duration_sum:(\d+)/m.exec(text)![1]);
  expect(micros).toBeGreaterThan(0);
  expect(micros).toBeLessThanOrEqual(performance.eventLoopUtilization().active * 1000 + 1);
});

scenario('INFO keysizes', [
  'MSET empty "" four aaaa number 1234567',
  'SETRANGE large 2047 x',
  'SETBIT huge 24000000 1',
  'RPUSH list a b c',
  'SADD set 1 2 3 4',
  'ZADD zset 1 a',
  'XADD stream 1-1 a b',
  'SELECT 2',
  'HSET hash a 1 b 2',
  'INFO keysizes',
]);

test('a plain INFO does not walk a large keyspace', () => {
  const redis = createEngine().connect();
  redis.debugPopulate(10_000);
  expect(redis.info().db0_distrib_strings_sizes).toBe('4=10,8=9990');
  redis.set('one', 'more');
  expect(redis.info().db0_distrib_strings_sizes).toBeUndefined();
  expect(redis.info('keysizes').db0_distrib_strings_sizes).toBe('4=11,8=9990');
});

test('INFO keeps the peak of memory, the recent rate and the time over the limit', () => {
  const engine = createEngine({ clock: 'manual' });
  const redis = engine.connect();
  redis.set('large', 'x'.repeat(100_000));
  redis.del('large');
  expect(redis.memoryStats()['peak.allocated']).toBeGreaterThan(100_000);
  for (let tick = 0; tick < 40; tick++) {
    for (let i = 0; i < 50; i++) redis.get('k');
    engine.clock.advance(100);
  }
  expect(redis.info().instantaneous_ops_per_sec).toBe('500');
  engine.clock.advance(2000);
  expect(redis.info().instantaneous_ops_per_sec).toBe('0');

  redis.configSet({ maxmemory: 1 });
  engine.clock.advance(250);
  expect(redis.info().current_eviction_exceeded_time).toBe('250');
  redis.configSet({ maxmemory: 0 });
  expect(redis.info()).toMatchObject({ current_eviction_exceeded_time: '0', total_eviction_exceeded_time: '250' });
});

scenario('a field that is given a past deadline counts as expired', [
  'HSET h a 1 b 2 c 3 d 4',
  'HPEXPIREAT h 1 FIELDS 2 a nope',
  'HGETEX h PXAT 1 FIELDS 1 b',
  'HSETEX h PXAT 1 FIELDS 2 e 5 f 6',
  'HGETDEL h FIELDS 1 c',
  info('stats', 'expired_subkeys'),
]);

scenario('LOLWUT and the doctors', [
  'LOLWUT VERSION 1',
  'LOLWUT VERSION x',
  shape('LOLWUT'),
  shape('MEMORY DOCTOR'),
  shape('LATENCY DOCTOR'),
]);

scenario('INFO sections', [
  'INFO nope',
  'INFO keyspace',
  'MSET a 1 b 2',
  'EXPIRE a 1000',
  'SELECT 3',
  'HSETEX h EX 1000 FIELDS 1 f v',
  masked('INFO KEYSPACE cluster nope', /avg_ttl=\d+/),
  info('', '# (Server|Clients|Memory|Persistence|Stats|Replication|Commandstats|Errorstats|Cluster|Keyspace)'),
  info('default commandstats', '# (Server|Commandstats)'),
  info('all', '# Commandstats', 'role', 'loading', 'aof_enabled', 'redis_version', 'redis_mode'),
  'CONFIG SET maxmemory 1500mb',
  info('memory', 'maxmemory'),
]);

scenario(
  'INFO counts commands and errors until RESETSTAT',
  [
    'DEBUG SET-ACTIVE-EXPIRE 0',
    'CONFIG SET slowlog-log-slower-than -1',
    'CONFIG RESETSTAT',
    'SET k v PX 5',
    'SET s v',
    sleep(10),
    'MGET k s',
    'GET',
    'LPUSH s x',
    'nope',
    'MULTI',
    'INCR s',
    'EXEC',
    info('everything', 'cmdstat', 'errorstat', 'total_(commands|error)', 'keyspace_', 'expired_keys'),
    'CONFIG RESETSTAT',
    info('everything', 'cmdstat', 'errorstat', 'total_(commands|error)', 'keyspace_', 'expired_keys'),
  ],
  { observer: false },
);

scenario('INFO counts what clients are doing', [
  'a> BLPOP x y 0',
  'b> BLPOP x 1000',
  'c> SUBSCRIBE one two',
  'd> PSUBSCRIBE p*',
  'd> SSUBSCRIBE s',
  'e> WATCH k l',
  'e> CLIENT TRACKING ON',
  'e> MGET m n',
  'f> CLIENT TRACKING ON BCAST PREFIX p',
  'XGROUP CREATE stream group $ MKSTREAM',
  'g> XREADGROUP GROUP group me BLOCK 0 STREAMS stream >',
  info('', 'blocked_', 'tracking_', 'pubsub', 'watching_', 'clients_in_', 'total_watched', 'total_blocking_keys'),
]);

scenario('INFO counts scripts and functions', [
  'EVAL "return 1" 0',
  [
    'FUNCTION',
    'LOAD',
    "#!lua name=lib\nredis.register_function('a', function() end) redis.register_function('b', function() end)",
  ],
  info('', 'number_of_', 'evicted_scripts'),
]);

scenario('MEMORY', [
  'MSET int 1234567890123 short abcdefgh',
  `SET long ${'x'.repeat(100)}`,
  'HSET h a b',
  ...['int', 'short', 'long', 'h'].flatMap((key) => [
    `MEMORY USAGE ${key}`,
    `EXPIRE ${key} 1000`,
    `MEMORY USAGE ${key}`,
  ]),
  'MEMORY USAGE missing',
  'MEMORY USAGE int SAMPLES 0 samples 2',
  'MEMORY USAGE int SAMPLES',
  'MEMORY USAGE int SAMPLES -1',
  'MEMORY USAGE missing SAMPLES x',
  'MEMORY PURGE',
]);

scenario('a primary with no replicas', [
  'ROLE',
  shape('TIME'),
  shape('LASTSAVE'),
  ...['0 0', '-1 0', 'x 0', '0 x', '0 -1'].map((operands) => `WAIT ${operands}`),
  ...['0 0 0', '1 0 0', '2 0 0', '0 -1 0', 'x 0 0', '1 0 x'].map((operands) => `WAITAOF ${operands}`),
  waitFor('WAIT 1 10'),
  waitFor('WAITAOF 0 1 10'),
  'MULTI',
  'WAIT 1 0',
  'WAITAOF 0 1 0',
  'EXEC',
]);

test('an error code cannot break the lines of INFO', () => {
  const redis = createEngine().connect();
  redis.connection.client.server.stats.countError(new ReplyError('a:b#c\r\n# d'));
  expect(redis.info('errorstats')).toEqual({ errorstat_a_b_c: 'count=1' });
});
