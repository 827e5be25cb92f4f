import { expect, test } from 'vitest';
import { ReplyError } from '../../src/base/errors.js';
import { formatReply } from '../../src/protocol/format.js';
import { double, map, pairs, set, status, verbatim } from '../../src/protocol/reply.js';

test('lays out nested replies as redis-cli 8.8 does', () => {
  const reply = [
    1,
    [],
    [2, [3, 4], 'x'],
    map(['a', [1, 2]]),
    map([]),
    set([]),
    map(['a', map(['b', 1])]),
    map(['a', [1]]),
    map(['a', []]),
    map(['a', map(['c', 2, 'b', 1])]),
    new ReplyError('ERR x'),
    status('fine'),
    set(['a']),
  ];
  expect(formatReply(reply, 3).split('\n')).toEqual([
    ' 1) (integer) 1',
    ' 2) (empty array)',
    ' 3) 1) (integer) 2',
    '    2) 1) (integer) 3',
    '       2) (integer) 4',
    '    3) "x"',
    ' 4) 1# "a" => ',
    '       1) (integer) 1',
    '       2) (integer) 2',
    ' 5) (empty hash)',
    ' 6) (empty set)',
    ' 7) 1# "a" => 1# "b" => (integer) 1',
    ' 8) 1# "a" => 1) (integer) 1',
    ' 9) 1# "a" => (empty array)',
    '10) 1# "a" => ',
    '       1# "c" => (integer) 2',
    '       2# "b" => (integer) 1',
    '11) (error) ERR x',
    '12) fine',
    '13) 1~ "a"',
  ]);
});

test.each([
  [null, '(nil)', '(nil)'],
  [true, '(integer) 1', '(true)'],
  [double(2.5), '"2.5"', '(double) 2.5'],
  [verbatim('a\r\nb\r\n'), 'a\nb', 'a\nb'],
  [pairs(['a', 1]), '1) "a"\n2) (integer) 1', '1) 1) "a"\n   2) (integer) 1'],
])('prints reply %# in each protocol', (reply, resp2, resp3) => {
  expect(formatReply(reply, 2)).toBe(resp2);
  expect(formatReply(reply, 3)).toBe(resp3);
});

test('never passes an escape sequence to the terminal', () => {
  for (const reply of ['\x1b[2J', status('\x1b[2J'), verbatim('\x1b[2J'), new ReplyError('ERR \x1b[2J')]) {
    expect(formatReply(reply, 3)).toContain('\\x1b[2J');
  }
});
