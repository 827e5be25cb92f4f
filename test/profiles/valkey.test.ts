// What only Valkey has. As with any scenario, Redis 8.8's answers are the base, and Valkey's are kept where they differ.
import { expect, test } from 'vitest';
import { createCluster, createEngine } from '../../src/index.js';
import { custom, masked, type Step, scenario, sleep, unordered } from '../support/conformance.js';

const profile = 'valkey-9.1';
const WITH_EVENTS = { config: { 'notify-keyspace-events': 'EA' } };
const LISTEN = 'events> PSUBSCRIBE __keyevent*';

function each(start: string, ends: string[]): string[] {
  return ends.map((end) => `${start} ${end}`);
}

function found(step: Step, pattern: RegExp): Step {
  return custom(step, (reply) => JSON.stringify(reply).match(pattern));
}

scenario(
  'DELIFEQ, SET IFEQ and deadlines in the past',
  [
    LISTEN,
    'MSET k v j v',
    'RPUSH list a',
    ...each('DELIFEQ', ['k other', 'list a', 'missing v', 'k v']),
    ...each('SET j w', ['NX IFEQ v', 'IFEQ v IFEQ v', 'IFEQ v GET', 'PXAT 1']),
    'MSETEX 1 k v EX 1000',
    'EXPIRE k -1',
  ],
  WITH_EVENTS,
);

scenario(
  'TTLs on fields',
  [
    LISTEN,
    'DEBUG SET-ACTIVE-EXPIRE 0',
    ...each('HSETEX h', [
      'XX FIELDS 1 a 1',
      'NX FIELDS 5 a 1 b 2 c 3 d 4 e 5',
      'EX 0 FIELDS 1 z 1',
      'NX XX FIELDS 1 a 1',
    ]),
    'OBJECT ENCODING h',
    'HPEXPIREAT h 4102444800499 XX GT FIELDS 1 e',
    'HPEXPIREAT h 4102444800499 FIELDS 1 e',
    'HEXPIRETIME h FIELDS 1 e',
    'OBJECT ENCODING h',
    'HPEXPIRE h 50 FIELDS 4 a b c d',
    sleep(60),
    ...['HGET h a', 'HDEL h a', 'HLEN h', 'HSET h a 1', 'HINCRBY h b x', 'HINCRBY h b 1', 'HSETNX h c 1', 'HLEN h'],
  ],
  WITH_EVENTS,
);

scenario('BYPOLYGON and NOSCORES', [
  'GEOADD g 0 0 a 1 1 b 5 5 c',
  ...each('GEOSEARCH g BYPOLYGON', [
    '3 -1 -1 3 -1 1 3 WITHDIST WITHCOORD ASC',
    '4 0 0 40 0 40 60 10 20 WITHDIST',
    '2 -1 -1 3 -1',
    '3 -1 -1 3 -1 1 300',
    '3 -1 -1 3 -1 1 3 FROMMEMBER a',
  ]),
  'GEOSEARCHSTORE near g BYPOLYGON 3 -1 -1 3 -1 1 3',
  unordered('ZSCAN near 0 NOSCORES'),
  'SCAN 0 NOSCORES',
  'SCAN 0 TYPE nope',
]);

scenario('BYPOLYGON round a pole', [
  'GEOADD g 10 80 north -100 -80 south 10 10 middle',
  ...each('GEOSEARCH g BYPOLYGON', [
    '4 -175 70 0 60 175 70 0 85',
    '4 -175 -70 0 -60 175 -70 0 -85',
    '4 -175 85 0 -20 175 85 180 -10',
  ]),
]);

scenario("Lua's server global", [
  `EVAL "return {server == redis, server.SERVER_NAME, server.VALKEY_VERSION, server.VALKEY_VERSION_NUM, server.REDIS_VERSION}" 0`,
  `EVAL "server.call('SET', 'n', 1) return server.pcall()" 0`,
  'OBJECT ENCODING n',
  ['FUNCTION', 'LOAD', "#!lua name=l\nserver.register_function('f', function() return server.call('GET', 'n') end)"],
  'FCALL f 0',
  'SCRIPT LOAD "return 1"',
  ...each('SCRIPT SHOW', ['E0E1F9FABFC9D4800C877A703B823AC0578FF8DB', 'nope']),
]);

scenario('ACL rules on databases', [
  ...each('ACL SETUSER u', ['on nopass +@all ~* &*', 'db=', 'db=-1', 'db=3,1 (resetdbs +get)']),
  'ACL LIST',
  'ACL GETUSER u',
  'u> AUTH u any',
  ...each('u>', ['PING', 'GET k', 'EVAL "return 1" 0', 'SELECT 2', 'SELECT 99', 'MULTI', 'SELECT 1', 'DBSIZE', 'EXEC']),
  ...each('u>', ['GET k', 'FLUSHALL', 'SWAPDB 1 0', 'MOVE k 3', 'COPY k j DB 0', `EVAL "redis.call('SELECT', 0)" 0`]),
  found('ACL LOG', /"(reason|object)","\w+"/g),
  found('INFO stats', /acl_access_denied_db:\d+/),
]);

scenario('filters for clients', [
  'a> CLIENT SETNAME a',
  'a> CLIENT CAPA nope REDIRECT',
  'b> CLIENT SETNAME b',
  'b> SELECT 2',
  ...each('CLIENT LIST', [
    'CAPA r',
    'DB 2',
    'NOT-NAME a FLAGS N NOT-DB 0',
    'NAME a IDLE 1000',
    'FLAGS Z',
    'NOT-DB 99',
    'ID x',
  ]).map((step) => found(step, /(?<= )(name|capa)=\w*/g)),
  'CLIENT KILL NAME b',
  'CLIENT IMPORT-SOURCE ON',
]);

scenario(
  'COMMANDLOG',
  [
    'CONFIG SET commandlog-request-larger-than 100 commandlog-reply-larger-than 100 commandlog-slow-execution-max-len 5',
    'CONFIG GET slowlog-max-len',
    ['SET', 'k', 'x'.repeat(200)],
    'GET k',
    'STRLEN k',
    ...each('COMMANDLOG GET 1', ['large-reply', 'large-request', 'nope']).map((step) =>
      custom(step, (entries) => (entries as unknown[][]).map((entry) => entry.slice(2, 4))),
    ),
    ...each('COMMANDLOG', ['RESET large-request', 'LEN large-request']),
  ],
  { observer: false },
);

scenario('how the server names itself', [
  found('INFO server', /(redis_version|valkey_\w+|server_mode|redis_mode):[\w.]+/g),
  'CONFIG SET availability-zone north extended-redis-compatibility yes',
  masked('LOLWUT VERSION 1', /\s/),
  found('HELLO', /"(server|version|availability_zone)","[\w.]+"/g),
]);

test('CLUSTERSCAN walks every node, with a cursor that is routed like a key', () => {
  const cluster = createCluster({ profile });
  const redis = cluster.connect();
  const keys = Array.from({ length: 300 }, (_, i) => `key:${i}`);
  for (const key of keys) redis.set(key, 'v');
  const walk = (...options) => {
    const seen = [];
    let cursor = '0';
    do {
      const [next, page] = redis.call('CLUSTERSCAN', cursor, ...options);
      seen.push(...page);
      cursor = next;
    } while (cursor !== '0');
    return seen.sort();
  };
  expect(walk('COUNT', 7)).toEqual(keys.sort());
  redis.mset({ '{b}1': 'v', '{b}2': 'v' });
  expect([walk('SLOT', 3300), walk('MATCH', '{b}*2'), walk('TYPE', 'list')]).toEqual([['{b}1', '{b}2'], ['{b}2'], []]);
  cluster.nodes[0].engine.connect().call('CLUSTER', 'FLUSHSLOT', 3300);
  expect(walk('SLOT', 3300)).toEqual([]);
});

test("DUMP writes Valkey's format, which another profile's RESTORE refuses", () => {
  const redis = createEngine({ profile }).connect();
  redis.hsetex('h', { f: 'v' }, { exat: 4_102_444_800 });
  const payload = redis.dump('h');
  expect([payload[0], payload.at(-10)]).toEqual([22, 80]);
  redis.restore('copy', 0, payload);
  expect(redis.hexpiretime('copy', 'f')).toEqual([4_102_444_800]);
  expect(() => createEngine().connect().restore('copy', 0, payload)).toThrow('DUMP payload version');
});

test('a parameter that would do nothing is refused', () => {
  expect(() => createEngine({ profile, config: { 'import-mode': true } })).toThrow('import mode is not supported');
});

test('a malformed XREAD is not tracked, though COMMAND GETKEYS finds its keys', () => {
  const redis = createEngine({ profile }).connect();
  redis.call('CLIENT', 'TRACKING', 'ON');
  expect(() => redis.call('XREAD', 'x', 1, 'STREAMS', 'a', '1-0')).toThrow('syntax error');
  expect(redis.info('stats').tracking_total_keys).toBe('0');
  expect(redis.call('COMMAND', 'GETKEYS', 'XREAD', 'STREAMS', 'a', 'a', 0)).toEqual(['a']);
  redis.call('XREAD', 'COUNT', 1, 'STREAMS', 'a', '1-0');
  expect(redis.info('stats').tracking_total_keys).toBe('1');
});
