import { dataset, FAR, LIBRARY } from '../../rdb/dataset.js';
import { listpack, payload, text } from '../../rdb/handmade.js';
import { custom, save, scenario, sleep, unordered, within } from '../../support/conformance.js';

const HELLO = '\x00\x05hello\x0e\x00\x11\x29\x07\x09\x36\x07\x34\x7b';
const SET = payload('02 01 01 61');

const restoring = (key, dumped, options = '') => ['RESTORE', key, 0, dumped, ...options.split(' ').filter(Boolean)];
const roundTrip = (key) => [save('p', ['DUMP', key]), restoring(key, '{{p}}', 'REPLACE'), ['OBJECT', 'ENCODING', key]];

// The rest hold the time, or come in the order of a hash table.
const REPEATABLE = `int:-129 int:128 int:32768 int:2147483647 int:2147483648 text:0 text:63 text:64 text:16384 123
  bitmap hyperloglog list:small list:nodes list:long set:16 set:32 set:64 set:narrowed set:small zset:small zset:long
  zset:large geo hash:small hash:timed hash:untimed stream:empty stream:unused stream:wide stream:edge
  stream:receipts`.split(/\s+/);

scenario(
  'DUMP gives the same bytes',
  [...dataset().filter(([, key]) => key !== 'stream:groups'), ...REPEATABLE.map((key) => ['DUMP', key]), 'DUMP none'],
  { config: { rdbcompression: 'no' }, protocols: [2] },
);

scenario('a long string is compressed if that pays', [
  ['MSET', 'short', 'x'.repeat(20), 'long', 'x'.repeat(21), 'varied', 'abcdefghijklmnopqrstuvwxyz'],
  'DUMP short',
  'DUMP varied',
  custom('DUMP long', (dumped) => dumped.charCodeAt(1)),
]);

scenario('RESTORE reads its arguments in order', [
  restoring('k', HELLO),
  'GET k',
  'RESTORE k x junk other',
  'RESTORE k x junk',
  'RESTORE new x junk',
  'RESTORE new -1 junk',
  'RESTORE new 0 junk',
  ...[
    'IDLETIME -1',
    'IDLETIME x',
    'IDLETIME',
    'FREQ 256',
    'FREQ -1',
    'FREQ x',
    'FREQ 1 IDLETIME 1',
    'IDLETIME 1 FREQ 1',
  ]
    .concat('replace REPLACE absttl FREQ 1 FREQ 2')
    .map((options) => restoring('k', HELLO, options)),
  ['RESTORE-ASKING', 'asked', 0, HELLO],
  'GET asked',
]);

scenario(
  'RESTORE checks the footer, then the body, and keeps the old value',
  [
    'SET k old',
    ...[
      '',
      HELLO.slice(0, -1),
      HELLO.replace('hello', 'jello'),
      payload('00 01 61', 15),
      payload(''),
      payload('63 00'),
      payload('02 00'),
      payload('02 02 01 61 01 61'),
      payload('04 02 01 61 01 31 01 61 01 32'),
      payload('05 01 01 61 000000000000f87f'),
      payload('00 c3 02 30 00 61'),
      payload('18 0000000000000100 01 01 01 61 01 61'),
    ].map((dumped) => restoring('k', dumped, 'REPLACE')),
    'GET k',
    restoring('old-version', payload('00 01 61', 6)),
    restoring('surplus', payload('00 01 61 99')),
    restoring('digits', payload('00 02 31 32')),
    'OBJECT ENCODING digits',
  ],
  { config: { 'sanitize-dump-payload': 'yes' } },
);

scenario(
  'RESTORE sets deadlines and sends events',
  [
    'sub> PSUBSCRIBE __keyevent*',
    ['RESTORE', 'k', 100_000, HELLO],
    within('PTTL k', 90_000, 100_000),
    restoring('k', SET, 'REPLACE'),
    'PTTL k',
    ['RESTORE', 'k', FAR, SET, 'REPLACE', 'ABSTTL'],
    'PEXPIRETIME k',
    ['RESTORE', 'k', 1, SET, 'REPLACE', 'ABSTTL'],
    ['RESTORE', 'k', 1, SET, 'ABSTTL'],
    ['RESTORE', 'k', '9223372036854775807', SET],
    'DUMP k',
  ],
  { config: { 'notify-keyspace-events': 'EAnmoc' } },
);

scenario('RESTORE wakes blocked clients and spoils a watch', [
  'RPUSH source a',
  save('list', 'DUMP source'),
  'waiter> BLPOP queue 0',
  restoring('queue', '{{list}}'),
  'XADD events 1-1 a b',
  save('stream', 'DUMP events'),
  'waiter> XREAD BLOCK 0 STREAMS copy 0',
  'watcher> WATCH copy',
  restoring('copy', '{{stream}}'),
  'watcher> MULTI',
  'watcher> EXEC',
]);

scenario('IDLETIME and FREQ each count under their own policy', [
  restoring('idle', HELLO, 'IDLETIME 5000000'),
  within('OBJECT IDLETIME idle', 5_000_000, 5_000_002),
  restoring('other', HELLO, 'FREQ 100'),
  within('OBJECT IDLETIME other', 0, 2),
  'CONFIG SET maxmemory-policy allkeys-lfu lfu-decay-time 0',
  restoring('often', HELLO, 'FREQ 100'),
  restoring('other', HELLO, 'REPLACE IDLETIME 1000'),
  'OBJECT FREQ often',
  'OBJECT FREQ other',
  'DEBUG RELOAD',
  'OBJECT FREQ often',
  'CONFIG SET maxmemory-policy allkeys-lru',
  restoring('idle', HELLO, 'REPLACE IDLETIME 1000'),
  'DEBUG RELOAD',
  within('OBJECT IDLETIME idle', 1000, 1003),
]);

const SMALL = ['ints', 'set', 'hash', 'timed', 'zset', 'list'];
const LIMITS = 'set-max-intset-entries set-max-listpack-entries hash-max-listpack-entries zset-max-listpack-entries';
const limitedTo = (size) => `CONFIG SET ${`${LIMITS} list-max-listpack-size `.replaceAll(' ', ` ${size} `).trim()}`;

scenario('a compact value is judged by its count, and a table afresh', [
  'SADD ints 3 1 2',
  'SADD set a b long-member',
  'HSET hash a 1 b 2 c long-value',
  'HSET timed a 1 b 2 c long-value',
  `HPEXPIREAT timed ${FAR} FIELDS 1 b`,
  'ZADD zset 1 a 2 b 3 long-member',
  'RPUSH list a b c',
  'CONFIG SET set-max-listpack-value 3 hash-max-listpack-value 3 zset-max-listpack-value 3',
  ...SMALL.flatMap(roundTrip),
  limitedTo(2),
  ...SMALL.flatMap(roundTrip),
  limitedTo(3),
  ...SMALL.flatMap(roundTrip),
  'CONFIG SET set-max-listpack-value 64 hash-max-listpack-value 64 zset-max-listpack-value 64',
  ...SMALL.flatMap(roundTrip),
  'HPEXPIRETIME timed FIELDS 3 a b c',
]);

scenario(
  'the order that a table takes when it becomes compact',
  [
    restoring('set', payload('02 03 c0 05 c0 01 01 61')),
    'SMEMBERS set',
    restoring('hash', payload('18 00d8c32cbb030000 04  00 0161 0161  05 0162 0162  05 0163 0163  01 0164 0164')),
    'DUMP hash',
    restoring('list', payload(`12 02 02 ${listpack()} 01 01 61`)),
    'OBJECT ENCODING list',
  ],
  { config: { rdbcompression: 'no' } },
);

scenario('dead fields travel, and dead keys and old receipts do not', [
  'DEBUG SET-ACTIVE-EXPIRE 0',
  'HSET h a 1 b 2',
  'HPEXPIRE h 10 FIELDS 1 a',
  'SET gone v PX 10',
  'XADD s 5-5 a b',
  'XIDMPRECORD s producer m 5-5',
  sleep(20),
  ...roundTrip('h'),
  'DEBUG RELOAD',
  'DBSIZE',
  'HLEN h',
  'HGETALL h',
  'XINFO STREAM s',
]);

scenario('a group keeps its order of claims', [
  ...[1, 2, 3, 4, 5].map((ms) => `XADD s ${ms}-0 a b`),
  'XGROUP CREATE s g 0',
  'XREADGROUP GROUP g c STREAMS s >',
  'XCLAIM s g c 0 5-0 2-0 TIME 1000 JUSTID',
  'XNACK s g FAIL IDS 2 4-0 1-0',
  ...roundTrip('s'),
  custom('XREADGROUP GROUP g d CLAIM 0 STREAMS s >', (reply) => JSON.stringify(reply).match(/\d-0/g)),
]);

/** What Redis dumps of the stream below, with the deleted entries in its middle. */
const MOVED_BACK =
  '1b011000000000000000010000000000000000c33e40590f5900000025000401020101018161020020080000200102816202' +
  '8013a00a00036017601500032001a00a403400058015803820430763028164020601ff040300010001000600406440640000' +
  '00';
const READ_BACK = ['XRANGE s - +', 'XRANGE s 2-1 2-9', 'XREVRANGE s 3 -', 'XLEN s'];

scenario('a stream whose last id was moved back below deleted entries', [
  ...[1, 2, 3, 4].map((ms) => `XADD s ${ms} a b`),
  'XDEL s 3 4',
  'XSETID s 4 MAXDELETEDID 1',
  'XSETID s 2',
  'XADD s 2-5 a b',
  'XADD s 3 c d',
  ...READ_BACK,
  'DEBUG RELOAD',
  ...READ_BACK,
  restoring('s', payload(MOVED_BACK), 'REPLACE'),
  ...READ_BACK,
]);

scenario('DEBUG RELOAD is heard as a flush', [
  'SET k v',
  ['FUNCTION', 'LOAD', LIBRARY],
  'XGROUP CREATE s g $ MKSTREAM',
  'reader> XREADGROUP GROUP g c BLOCK 0 STREAMS s >',
  'cache> CLIENT TRACKING ON',
  'cache> GET k',
  'WATCH k',
  'DEBUG RELOAD',
  'MULTI',
  'EXEC',
  'XADD s 1-1 a b',
  'FCALL total 0',
  'DEBUG RELOAD merge',
  'DEBUG RELOAD other',
]);

const library = (name, ...functions) =>
  `f5 ${text(`#!lua name=${name}\n${functions.map((f) => `redis.register_function('${f}', function() end)`).join(' ')}`)}`;

scenario(
  'FUNCTION DUMP and RESTORE',
  [
    'FUNCTION DUMP',
    ['FUNCTION', 'LOAD', LIBRARY],
    'FUNCTION DUMP',
    ...[
      [library('a', 'f')],
      [library('b', 'g') + library('a', 'h'), 'append'],
      [library('b', 'f')],
      [library('b', 'F'), 'REPLACE'],
      [library('b', 'f') + library('a', 'g'), 'REPLACE'],
      [library('c', 'h') + library('c', 'i'), 'REPLACE'],
      [library('c', 'h') + library('d', 'h'), 'FLUSH'],
      [library('c', '-'), 'FLUSH'],
      ['f5 01 61'],
      ['f6'],
      ['00 01 61'],
    ].map(([body, ...policy]) => ['FUNCTION', 'RESTORE', payload(body), ...policy]),
    unordered('FUNCTION LIST'),
    'FCALL f 0',
    'FUNCTION RESTORE junk',
    'FUNCTION RESTORE junk other',
    'FUNCTION RESTORE junk flush more',
    ['FUNCTION', 'RESTORE', payload(library('z', 'total')), 'FLUSH'],
    'FUNCTION LIST',
  ],
  { config: { rdbcompression: 'no' } },
);

scenario('SAVE and BGSAVE refuse what Redis refuses', [
  'BGSAVE now',
  'BGSAVE SCHEDULE now',
  'MULTI',
  'SAVE',
  'EXEC',
  'EVAL "return redis.pcall(\'SAVE\')" 0',
  'CONFIG SET dir /',
  'CONFIG SET dbfilename other.rdb',
]);
