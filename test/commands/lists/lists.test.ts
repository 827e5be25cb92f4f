import { scenario } from '../../support/conformance.js';
import { counted, EVENTS, watched } from './observed.js';

const ALL = 'LRANGE l 0 -1';
const ENCODING = 'OBJECT ENCODING l';
const items = (count: number) => Array.from({ length: count }, (_, i) => `item${String(i).padStart(6, '0')}`);

const EVERY_COMMAND = [
  'LPUSH l c b a',
  'RPUSH l d e a 1 01 a',
  'LPUSHX l z',
  'RPUSHX l y',
  'LPUSHX none z',
  'LLEN l',
  ...[0, 4, -1, -11, 11, -12].map((index) => `LINDEX l ${index}`),
  ...['0 -1', '2 5', '-3 100', '-100 1', '5 2', '11 12', '0 -100'].map((range) => `LRANGE l ${range}`),
  ...['', 'RANK 2', 'RANK -1', 'RANK 4', 'COUNT 0', 'COUNT 2 RANK -2', 'COUNT 0 MAXLEN 7', 'MAXLEN 1'].map(
    (options) => `LPOS l a ${options}`,
  ),
  'LINSERT l BEFORE a before',
  'LINSERT l after e after',
  'LINSERT l AFTER missing x',
  'LINSERT none AFTER a x',
  'LSET l -2 set',
  'LSET l 13 x',
  'LSET none 0 x',
  'LREM l -1 a',
  'LREM l 0 1',
  'LREM l 5 missing',
  ALL,
  'LPOP l',
  'RPOP l 2',
  'LPOP l 0',
  'LMOVE l l LEFT RIGHT',
  'LMOVE l m right right',
  'RPOPLPUSH l m',
  'LMPOP 3 none m l RIGHT COUNT 9',
  'LTRIM l 1 -2',
  ALL,
  'LTRIM l 1 0',
  'EXISTS l m',
];

scenario('every command on a listpack', ['sub> PSUBSCRIBE __keyevent*', ...EVERY_COMMAND], EVENTS);

scenario('every command on a quicklist', [EVERY_COMMAND[0], ENCODING, ...EVERY_COMMAND.slice(1)], {
  config: { 'list-max-listpack-size': '2' },
});

scenario('a missing key', [
  'LPOP l',
  'LPOP l 1',
  'RPOP l 0',
  'LMPOP 1 l LEFT',
  'LMOVE l m LEFT LEFT',
  'LINDEX l x',
  'LPOS l a',
  'LPOS l a COUNT 1',
  'LTRIM l 0 1',
  'LREM l 0 a',
  'LLEN l',
  ALL,
]);

scenario('the order of errors', [
  'SET s x',
  'RPUSH l a',
  'LRANGE s x 1',
  'LINDEX s x',
  'LSET s x v',
  'LTRIM s 0 x',
  'LREM s -9223372036854775808 a',
  'LINSERT s NEAR a b',
  'LPOP s -1',
  'LPOP s x',
  'LPOP s 1 2',
  'LPUSHX s a',
  ...['RANK 0', 'RANK -9223372036854775808', 'COUNT -1', 'MAXLEN x', 'COUNT', 'x 1'].map((rest) => `LPOS s a ${rest}`),
  ...['0 l LEFT', '2 l LEFT', '1 l UP', '1 l LEFT COUNT 0', '1 l LEFT COUNT 1 COUNT 1', '2 s l LEFT'].map(
    (rest) => `LMPOP ${rest}`,
  ),
  'LMOVE s l LEFT UP',
  'LMOVE none s LEFT LEFT',
  'LMOVE l s LEFT LEFT',
  ALL,
]);

scenario('huge counts and indexes', [
  'RPUSH l a b c',
  'LRANGE l -9223372036854775808 9223372036854775807',
  'LINDEX l 4294967297',
  'LSET l 4294967297 wrapped',
  'LSET l 9007199254740993 again',
  'LPOP l 9223372036854775807',
]);

scenario('a list of one moved onto itself keeps its TTL', [
  'RPUSH l a',
  'EXPIREAT l 4102444800',
  'RPOPLPUSH l l',
  'EXPIRETIME l',
]);

scenario('conversion by bytes, both ways', [
  ['RPUSH', 'l', ...items(681)],
  ...['RPUSH l item000681', 'RPUSH l item000682', 'LTRIM l 0 340', 'COPY l copy', 'RPOP l'].flatMap((step) => [
    step,
    ENCODING,
  ]),
  'OBJECT ENCODING copy',
  ['LSET', 'l', 0, 'x'.repeat(9000)],
  ENCODING,
  'LSET l 0 small',
  ENCODING,
  ALL,
]);

scenario(
  'conversion by count, even by an edit that fails',
  [
    'RPUSH l a b c d',
    ...['LINSERT l AFTER missing x', 'LREM l 1 a', 'LPOP l', 'RPUSH l e f', 'LSET l 9 x'].flatMap((step) => [
      step,
      ENCODING,
    ]),
  ],
  { config: { 'list-max-listpack-size': '4' } },
);

scenario('what WATCH sees', [
  'RPUSH l a b c',
  ...['LPOP l 0', 'LREM l 0 x', 'LINSERT l AFTER x y', 'LTRIM l 0 -1', 'LSET l 0 a', 'RPOPLPUSH l l'].flatMap((step) =>
    watched('l', step),
  ),
]);

scenario('hits and misses', [
  'RPUSH l a b c d',
  ...['LLEN l', ALL, 'LINDEX none 0', 'LPOS l a', 'LPOP l', 'LPOP none', 'LMOVE l m LEFT LEFT'].flatMap(counted),
]);
