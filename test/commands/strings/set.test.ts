import { within } from '../../support/conformance.js';
import { observed, whileWatched } from './observed.js';

const DIGEST_LENGTHS = [0, 1, 2, 3, 4, 8, 9, 16, 17, 32, 33, 96, 97, 128, 129, 144, 240, 241, 256, 1024, 1025, 2111];
const noise = (length: number) =>
  Array.from({ length }, (_, i) => String.fromCharCode((i * i * 31 + length) % 251)).join('');

observed('SET with NX, XX and GET', [
  'SET k a XX',
  'SET k a NX',
  'SET k b NX',
  'SET k b NX GET',
  'SET k c XX GET',
  'SET n a GET GET',
  'SET m a XX GET',
  'RPUSH l a',
  'SET l a GET',
  'SET l a NX',
  'SET l a',
  'GET l',
  'SET k a NX XX',
  'SET k a nope',
  'SET k a "nx\\x00junk"',
]);

observed('SET and deadlines', [
  'SET k a EXAT 4102444800',
  'SET k b KEEPTTL',
  'EXPIRETIME k',
  'SET k c',
  'TTL k',
  'SET k a PXAT 9223372036854775807',
  'PEXPIRETIME k',
  'SET k a EX 0',
  'SET k a PX -1',
  'SET k a EX x',
  'SET k a EX 9223372036854775',
  'SET k a PX 9223372036854775807',
  'SET k a EX 1 PX 1',
  'SET k a EX 1 KEEPTTL',
  'SET k a EX',
  'SET k a PERSIST',
  'SET k a EX x EX 1000',
  within('TTL k', 900, 1000),
  'SET k a EXAT 1 GET',
  'SET k a EXAT 1',
  'DBSIZE',
]);

observed('SET with a comparison', [
  'SET k a IFEQ a',
  'SET k a IFDEQ short',
  'SET k v IFNE a',
  'SET k b IFEQ x GET',
  'SET k b IFNE v',
  'SET k v IFDEQ F7042BE43FB80714',
  'SET k b IFDNE f7042be43fb80714',
  'SET k b IFDEQ short',
  'SET k b IFEQ x IFEQ v GET',
  'SET k c IFEQ b IFNE b',
  'SET k c XX IFEQ b',
  'SET k c IFEQ b XX',
  'SET k c IFEQ c NX',
  'SET n a IFDNE short',
  'RPUSH l a',
  'SET l a IFNE a',
]);

observed('the older forms of SET', [
  'SETNX k a',
  'SETNX k b',
  'SETEX k 1000 c',
  within('TTL k', 900, 1000),
  'GETSET k d',
  'TTL k',
  'GETSET n a',
  'PSETEX k 1000000 e',
  'SETEX k 0 a',
  'PSETEX k x a',
  'RPUSH l a',
  'GETSET l a',
  'SETNX l a',
]);

observed('several keys at once', [
  'MSET a 1 b 2 a 3',
  'MSET a 1 b',
  'MSETNX c 1 a 1',
  'MSETNX c 1 c 2',
  'MSETNX c 1 d',
  'RPUSH l a',
  'MGET a b c l none',
  'MSET l a',
]);

observed('MSETEX', [
  'DEBUG SET-ACTIVE-EXPIRE 0',
  'MSETEX 2 a 1 b 2 EXAT 4102444800',
  'MSETEX 1 a 2 KEEPTTL',
  'EXPIRETIME a',
  'MSETEX 1 a 3',
  'TTL a',
  'MSETEX 2 a 1 c 1 NX',
  'MSETEX 2 a 1 c 1 XX',
  'MSETEX 2 a 1 b 1 XX',
  'MSETEX 1 c 1 PXAT 1',
  'GET c',
  'MSETEX 0 a 1',
  'MSETEX x a 1',
  'MSETEX 2147483648 a 1',
  'MSETEX 2 a 1 b',
  'MSETEX 1 a 1 GET',
  'MSETEX 1 a 1 NX XX',
  'MSETEX 1 a 1 EX 0 NX',
  'COMMAND GETKEYS MSETEX 2 a 1 b 2 NX',
]);

observed('GETEX and GETDEL', [
  'GETEX k EX x',
  'GETEX k NX',
  'SET k a',
  'GETEX k EXAT 4102444800',
  'GETEX k',
  'EXPIRETIME k',
  'GETEX k PERSIST',
  'GETEX k PERSIST',
  'GETEX k EX 0',
  'GETEX k EX 1 PERSIST',
  'GETEX k KEEPTTL',
  'GETEX k PXAT 1',
  'GETDEL k',
  'SET k a',
  'GETDEL k',
  'RPUSH l a',
  'GETEX l EX x',
  'GETDEL l',
]);

observed('DELEX', [
  'DELEX k',
  'DELEX k nope a',
  'DELEX k IFEQ',
  'SET k v',
  'DELEX k nope a',
  'DELEX k IFEQ a',
  'DELEX k IFNE v',
  'DELEX k IFDEQ short',
  'DELEX k IFDNE f7042be43fb80714',
  'DELEX k IFDEQ f7042be43fb80714',
  'SET k v',
  'DELEX k IFNE a',
  'RPUSH l a',
  'DELEX l nope a',
  'DELEX l',
]);

observed('DIGEST in every range of lengths', [
  'DIGEST k',
  'RPUSH l a',
  'DIGEST l',
  ...DIGEST_LENGTHS.flatMap((length) => [['SET', 'k', noise(length)], 'DIGEST k']),
]);

observed('a dead key counts as missing', [
  'DEBUG SET-ACTIVE-EXPIRE 0',
  'MSETEX 4 a 1 b 1 c 1 d 1 PXAT 1',
  'SET a 2 KEEPTTL',
  'TTL a',
  'SET b 2 XX',
  'INCR c',
  'APPEND d x',
]);

observed('what aborts a transaction', [
  ...whileWatched([
    'SET k a XX',
    'SET k a EXAT 1',
    'SET k a',
    'SET k a',
    'SETNX k a',
    'GETEX k PERSIST',
    'GETEX k EX 1000',
    'APPEND k ""',
    'SETRANGE k 0 ""',
    'DELEX k IFEQ b',
    'GETDEL k',
    'INCREX k UBOUND 0',
    'INCRBY k 0',
  ]),
]);

observed(
  'the permissions that a key needs follow from the options',
  [
    'SET k v',
    'SET k v GET',
    'SET k v IFNE a',
    'DELEX k',
    'DELEX k IFEQ a',
    'BITFIELD k GET u8 0 OVERFLOW SAT',
    'BITFIELD k GET u8',
    'BITFIELD k SET u8 0 1',
  ].map((command) => `COMMAND GETKEYSANDFLAGS ${command}`),
);
