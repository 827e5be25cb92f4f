import { observed, whileWatched } from '../strings/observed.js';

const add = (key: string, from: number, count: number) => [
  'PFADD',
  key,
  ...Array.from({ length: count }, (_, i) => from + i),
];

observed('the sparse form and its cached count', [
  'PFADD k',
  'GET k',
  'PFADD k',
  'PFADD k a b c',
  'PFADD k a',
  'GET k',
  'PFCOUNT k',
  'GET k',
  'PFADD k "" "\\xff" exactly8 "a longer element"',
  'GET k',
  'PFDEBUG DECODE k',
  'PFDEBUG ENCODING k',
  'OBJECT ENCODING k',
  'PFCOUNT none',
]);

observed('growing into the dense form', [
  ...[0, 1, 2, 3, 4, 5, 6, 7].flatMap((batch) => [add('k', batch * 300, 300), 'STRLEN k', 'DIGEST k', 'PFCOUNT k']),
  'PFDEBUG ENCODING k',
  'PFDEBUG DECODE k',
  'PFDEBUG GETREG k',
]);

observed(
  'a crowded sparse form',
  [add('k', 0, 6000), 'PFDEBUG ENCODING k', 'DIGEST k', 'PFMERGE copy k', 'DIGEST copy', 'PFCOUNT k'],
  { 'hll-sparse-max-bytes': '100000' },
);

observed('unions', [
  'PFADD a 1 2 3',
  'PFADD b 3 4',
  'PFCOUNT a b none',
  'PFMERGE empty',
  'GET empty',
  'EXPIREAT b 4102444800',
  'PFMERGE b a none',
  'GET b',
  'EXPIRETIME b',
  'PFDEBUG TODENSE a',
  'PFDEBUG TODENSE a',
  'PFMERGE c a',
  'PFDEBUG ENCODING c',
  'DIGEST c',
  'PFCOUNT c',
]);

observed('strings that are no HyperLogLog', [
  'SET s text',
  'RPUSH l a',
  'PFADD s a',
  'PFADD l a',
  'PFCOUNT s',
  'PFCOUNT none l',
  'PFMERGE d s',
  'PFMERGE l',
  'SET s "HYLL\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x80short"',
  'PFCOUNT s',
  'PFADD k',
  'APPEND k x',
  'PFCOUNT k',
  'PFCOUNT k none',
  'PFMERGE d k',
  'PFDEBUG TODENSE k',
  'PFDEBUG DECODE k',
  'SET k "HYLL\\x01\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x80"',
  'PFADD k a',
  'SET k "HYLL\\x01\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x80\\x7f\\xff"',
  'PFCOUNT k',
  'OBJECT ENCODING k',
]);

observed('PFDEBUG', [
  'PFDEBUG nope none',
  'PFADD k',
  'PFDEBUG nope k',
  'PFDEBUG SIMD off',
  'PFDEBUG SIMD on',
  'PFDEBUG GETREG k',
  'PFDEBUG ENCODING k',
]);

observed('what aborts a transaction', [
  ...whileWatched([
    'PFADD k a',
    'PFADD k a',
    'PFCOUNT k',
    'PFCOUNT k',
    'PFMERGE k',
    'PFCOUNT k k',
    'PFDEBUG TODENSE k',
  ]),
]);
