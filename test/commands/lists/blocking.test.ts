import { disconnect, scenario, sleep, waitFor } from '../../support/conformance.js';
import { EVENTS, watched } from './observed.js';

const FORMS = [
  (timeout: string) => `BLPOP none q ${timeout}`,
  (timeout: string) => `BRPOP q ${timeout}`,
  (timeout: string) => `BLMPOP ${timeout} 2 none q RIGHT COUNT 2`,
  (timeout: string) => `BLMOVE q done LEFT RIGHT ${timeout}`,
  (timeout: string) => `BRPOPLPUSH q done ${timeout}`,
];

scenario('every form answers at once when it can', ['RPUSH q 1 2 3 4 5 6', ...FORMS.map((form) => form('0'))]);

scenario(
  'every form times out',
  FORMS.map((form) => waitFor(form('0.01'))),
);

scenario('a timeout below a millisecond still ends', [waitFor('BLPOP q 0.0001')]);

scenario(
  'every form is woken, first come first served',
  [
    'sub> PSUBSCRIBE __keyevent*',
    ...FORMS.map((form, i) => `waiter${i}> ${form('0')}`),
    'RPUSH q 1 2 3 4',
    'RPUSH q 5 6 7',
    'LRANGE q 0 -1',
    'LRANGE done 0 -1',
  ],
  EVENTS,
);

scenario('nothing blocks inside MULTI', ['MULTI', ...FORMS.map((form) => form('0')), 'EXEC']);

scenario('bad timeouts and types', [
  'SET s x',
  ...['-1', 'x', '""', 'nan', 'inf', '1e100', '9223372036854775807'].map((timeout) => `BLPOP s ${timeout}`),
  'BLPOP none s 0',
  'BLMPOP x 0 q LEFT',
  'BLMOVE q d UP LEFT x',
  'BLMOVE s d LEFT LEFT x',
]);

scenario('a client that waits again goes to the back', [
  'a> BLPOP q 0',
  'b> BLPOP q q 0',
  'RPUSH q 1',
  'a> BLPOP q 0',
  'RPUSH q 2',
  'RPUSH q 3 4',
  'LLEN q',
]);

scenario('woken by whatever puts a list there', [
  ...[
    ['RPUSH t 1', 'RENAME t q'],
    ['RPUSH t 2', 'COPY t q'],
    ['SORT t STORE q'],
    ['RPOPLPUSH t q'],
    ['SELECT 1', 'RPUSH q 3', 'MOVE q 0'],
    ['RPUSH q 4', 'SWAPDB 0 1'],
  ].flatMap((steps) => ['a> BLPOP q 0', ...steps]),
]);

scenario('woken only after the whole transaction', [
  'a> BLPOP q r 0',
  'MULTI',
  'RPUSH q gone',
  'DEL q',
  'EXEC',
  'MULTI',
  'RPUSH r first',
  'RPUSH q second',
  'LLEN r',
  'EXEC',
]);

scenario('not woken by another type, database or a flush', [
  'a> BLPOP q 0',
  'SET q x',
  'FLUSHALL',
  'b> SELECT 1',
  'b> RPUSH q other',
  'RPUSH q mine',
]);

scenario('not woken by a list that is past its deadline', [
  'DEBUG SET-ACTIVE-EXPIRE 0',
  'a> BLPOP q 0',
  'SELECT 1',
  'RPUSH q dead',
  'PEXPIRE q 5',
  sleep(10),
  'SWAPDB 0 1',
  'SELECT 0',
  'RPUSH q alive',
]);

scenario('a client that leaves loses no element', [
  'a> BLPOP q 0',
  'b> BLMOVE q done LEFT LEFT 0',
  'c> BLPOP q 0',
  disconnect('a'),
  disconnect('b'),
  'RPUSH q 1 2',
  'LRANGE q 0 -1',
  'EXISTS done',
]);

scenario('a move wakes the next in a chain, and in a ring', [
  'a> BLPOP z 0',
  'b> BRPOPLPUSH y z 0',
  'c> BRPOPLPUSH x y 0',
  'RPUSH x chain',
  'a> BRPOPLPUSH x y 0',
  'b> BRPOPLPUSH y x 0',
  'RPUSH x ring',
  'LRANGE x 0 -1',
]);

scenario('a move to the wrong type fails and leaves the element for the next', [
  'a> BLMOVE q s LEFT LEFT 0',
  'b> BLPOP q 0',
  'SET s x',
  'RPUSH q 1',
]);

scenario('a woken move is seen by WATCH', ['a> BRPOPLPUSH q done 0', ...watched('done', 'RPUSH q 1')]);
