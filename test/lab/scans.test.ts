import { describe, expect, test } from 'vitest';
import { labAfter, ofKind, replies } from './support.js';

const FILLED = ['.fill 20', '.tick'];
const cursorSent = (steps) => ofKind(steps, 'command-started')[0].event.line.split(' ')[1];
const keysIn = (steps) =>
  new Set(
    replies(steps)
      .join()
      .match(/key:\d+/g),
  );

describe('.next and .finish miss no key', () => {
  test.each([
    ['SELECT', ['SELECT 1', ...FILLED]],
    ['FLUSHALL', ['FLUSHALL', ...FILLED]],
    ['FLUSHDB ASYNC', ['FLUSHDB ASYNC', ...FILLED]],
    ['SWAPDB', ['SWAPDB 0 1', ...FILLED]],
    ['a change of client', ['.client 2']],
    ['a new connection', ['RESET', 'CLIENT KILL SKIPME no']],
  ])('after %s', (_, lines) => {
    const { run } = labAfter([...FILLED, '.next COUNT 5', ...lines]);
    expect(keysIn(run('.finish')).size).toBe(20);
  });

  test('on another node', () => {
    const { lab, run } = labAfter(['.cluster 2', '.fill 20', '.node 2', '.next COUNT 2', '.node 1']);
    expect(keysIn(run('.finish')).size).toBe(lab.view().keyCount);
  });

  test('when two clients and two databases take turns', () => {
    const { lab, run } = labAfter([...FILLED, 'SELECT 1', ...FILLED, 'SELECT 0']);
    const first = run('.next COUNT 5');
    run('SELECT 1', '.next COUNT 9', 'SELECT 0', '.client 2', '.next COUNT 12', '.client 1');
    const rest = run('.finish');
    expect(replies(first)[0]).toContain(`1) "${cursorSent(rest)}"`);
    expect(keysIn([...first, ...rest]).size).toBe(20);
    expect(lab.view().scans).toMatchObject([{ met: 20, duplicates: { count: 0 }, missed: { count: 0 } }]);
  });

  test('and nor does .count in another database', () => {
    const { lab, run } = labAfter([...FILLED, '.count 9', 'SELECT 1', ...FILLED]);
    run('.count');
    expect(lab.view().scans).toMatchObject([{ met: 20 }]);
  });

  test('and refuse to guess a cursor inside MULTI', () => {
    expect(labAfter([...FILLED, 'MULTI']).run('.finish')).toMatchObject([{ event: { kind: 'mistake' } }]);
  });
});

test('a scan may go on from another connection', () => {
  const { lab, run } = labAfter([...FILLED, 'SCAN 0 COUNT 5']);
  run('.client 2', `SCAN ${lab.view().scans[0].cursor} COUNT 99`);
  expect(lab.view().scans).toMatchObject([{ isFinished: true, met: 20 }]);
});

test('a scan ends when the last key has gone', () => {
  const { lab } = labAfter([...FILLED, '.next COUNT 2', '.for 1 20 DEL key:$i', '.next']);
  expect(lab.view().scans).toMatchObject([{ isFinished: true }]);
});

test.each(['COUNT 2', 'MATCH {a}* COUNT 2'])(
  "in a cluster a scan with %s has SCAN's cursor, and ends with it",
  (how) => {
    const { lab, run } = labAfter(['.cluster 1', '.fill 9', '.fill 9 {a}']);
    for (let cursor = -1; cursor !== 0; ) {
      const steps = run(`.next ${how}`);
      cursor = ofKind(steps, 'page-ended')[0].event.cursor;
      expect(lab.view().scans).toMatchObject([{ cursor, slot: cursor % 16_384, isFinished: cursor === 0 }]);
      if (cursor !== 0) expect(steps.filter(({ view }) => view.scans[0]?.isFinished)).toEqual([]);
    }
    expect(lab.view().scans).toMatchObject([{ met: how.includes('{') ? 9 : 18, missed: { count: 0 } }]);
  },
);

test.each([
  ['SCAN 0 COUNT 2', 'SADD big more', { db: 0 }],
  ['SCAN 0 COUNT 2', 'SELECT 1', { db: 0 }],
  ['SSCAN big 0 COUNT 2', 'GET key:1', { db: 0, insideKey: 'big' }],
])('%s stays in view through %s', (scan, other, elsewhere) => {
  const { lab, run } = labAfter([...FILLED, '.for 1 200 SADD big m$i', scan]);
  const [before] = lab.view().scans;
  run(other);
  expect(lab.view().scans).toEqual([{ ...before, elsewhere, entryName: elsewhere.insideKey && 'member' }]);
  run('FLUSHALL');
  expect(lab.view().scans).toEqual([]);
});

test('.visit takes a cursor wherever it is told to', () => {
  const { run } = labAfter(['MSET a 1 b 1 c 1 d 1'], 15);
  expect(run('.visit 0 3').map(({ sentence }) => sentence)).toEqual([
    'Your cursor visits bucket 0 and takes the whole chain: "a".',
    'Your cursor goes from 0 to 3.',
    'Your cursor stands at 3.',
  ]);
  expect(run('.visit 3 1 0').at(-1).view.scans).toMatchObject([{ order: 'own', missed: { keys: ['d'] } }]);
});
