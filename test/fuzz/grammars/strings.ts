import fc from 'fast-check';
import { type Grammar, pick, verbatim, weighted } from '../grammar.js';

const TIME = 'EX seconds|PX milliseconds|EXAT unixtime|PXAT unixms';
const COMPARISON = 'IFEQ value|IFNE value|IFDEQ digest|IFDNE digest';
const BOUNDED = `[SATURATE] [${TIME}|PERSIST] [ENX]`;
const WRONG_LENGTH = ['', 'f7042be43fb8071'];
/** Of `v` and `12`. */
const DIGESTS = ['f7042be43fb80714', 'F7042BE43FB80714', '7ecd2e572c949f74', 'z'.repeat(16)];

export default {
  words: {
    digest: pick(DIGESTS, WRONG_LENGTH),
    wholedigest: pick(DIGESTS),
    // Small, or past the limit on size: nothing between, which would fill memory.
    offset: pick([0, 1, 2, 5, 40, 300], [-1, 536870912, '9223372036854775807', 'x', '']),
    patch: pick(['v', 1, 12, 'hello'], ['', '\0\xff', 'x'.repeat(50)]),
    huge: pick(['1e4932', '-1e4932', '1e-4950', '1e5000', 'inf', '-inf', '0x1p64', '18446744073709551615.5', '1e-17']),
    prose: fc.string({ unit: fc.constantFrom('a', 'b', 'c'), maxLength: 30, size: 'max' }),
  },
  creates: ['SET key value', 'SET key int', 'APPEND key value', 'INCRBYFLOAT key float'],
  rules: [
    weighted(2, 'GET key'),
    'MGET key...',
    '(GETDEL|STRLEN|DIGEST) key',
    `GETEX key [${TIME}|PERSIST] [PERSIST|EXAT unixtime]`,
    weighted(2, `SET key value [NX|XX] [GET] [${TIME}|KEEPTTL]`),
    `SET key value (${COMPARISON}|NX|XX|${TIME}|KEEPTTL)...`,
    // A digest of the wrong length, together with GET, makes Redis reply twice.
    verbatim('SET key value (IFEQ value|IFNE value|IFDEQ wholedigest|IFDNE wholedigest) GET [NX|XX]'),
    'SET key (int|float|huge|12)',
    '(SETNX|GETSET|APPEND) key value',
    'SETEX key seconds value',
    'PSETEX key milliseconds value',
    '(MSET|MSETNX) (key value)...',
    `MSETEX #(key value) [NX|XX] [${TIME}|KEEPTTL]`,
    `DELEX key [${COMPARISON}]`,
    '(INCR|DECR) key',
    '(INCRBY|DECRBY) key int',
    'INCRBYFLOAT key (float|huge)',
    weighted(2, `INCREX key [BYINT int] [LBOUND int] [UBOUND int] ${BOUNDED}`),
    weighted(2, `INCREX key BYFLOAT (float|huge) [LBOUND (float|huge)] [UBOUND (float|huge)] ${BOUNDED}`),
    `INCREX key (BYINT int|BYFLOAT float|LBOUND int|UBOUND int|SATURATE|ENX|PERSIST|EXAT unixtime)...`,
    '(GETRANGE|SUBSTR) key index index',
    'SETRANGE key offset patch',
    'MSET key prose key prose',
    'LCS key key [LEN] [IDX] [MINMATCHLEN index] [WITHMATCHLEN]',
    'OBJECT ENCODING key',
  ],
} satisfies Grammar;
