import { expect, test } from 'vitest';
import { createEngine, ReplyError } from '../../../src/index.js';
import { custom, masked, type Step, scenario, shape, sleep, waitFor } from '../../support/conformance.js';

/** The lines of INFO that start with one of `names`. */
function info(section: string, ...names: string[]): Step {
  const wanted = new RegExp(`^(${names.join('|')}).*`, 'gm');
  return custom(`INFO ${section}`, (text) =>
    (text as string)
      .replace(/usec(_per_call)?=[\d.]+,/g, '')
      .match(wanted)
      ?.sort(),
  );
}

const ourFields = Object.keys(createEngine().connect().info('everything')).filter((name) => name !== 'server_name');

scenario("every field of INFO is one of Redis's", [
  custom('INFO everything', (text) => ourFields.filter((name) => !(text as string).includes(`\n${name}:`))),
]);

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
  info('', 'blocked_', 'tracking_', 'pubsub', 'watching_', 'clients_in_', 'total_watched', 'total_blocking_keys:'),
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

scenario('LATENCY with the monitor off', ['LATENCY LATEST', 'LATENCY HISTORY x', 'LATENCY GRAPH x', 'LATENCY RESET x']);

test('an error code cannot break the lines of INFO', () => {
  const redis = createEngine().connect();
  redis.connection.client.server.stats.countError(new ReplyError('a:b#c\r\n# d'));
  expect(redis.info('errorstats')).toEqual({ errorstat_a_b_c: 'count=1' });
});
