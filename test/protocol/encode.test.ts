import fc from 'fast-check';
import RedisParser from 'redis-parser';
import { expect, test } from 'vitest';
import { ReplyError } from '../../src/base/errors.js';
import { encodeReply } from '../../src/protocol/encode.js';
import * as reply from '../../src/protocol/reply.js';

test.each([
  ['a\r\n\xff', '$4\r\na\r\n\xff\r\n', '$4\r\na\r\n\xff\r\n'],
  [-7, ':-7\r\n', ':-7\r\n'],
  [2n ** 63n - 1n, ':9223372036854775807\r\n', ':9223372036854775807\r\n'],
  [true, ':1\r\n', '#t\r\n'],
  [false, ':0\r\n', '#f\r\n'],
  [null, '$-1\r\n', '_\r\n'],
  [reply.NULL_ARRAY, '*-1\r\n', '_\r\n'],
  [reply.OK, '+OK\r\n', '+OK\r\n'],
  [new ReplyError('ERR a\r\nb'), '-ERR a  b\r\n', '-ERR a  b\r\n'],
  [reply.double(1.5), '$3\r\n1.5\r\n', ',1.5\r\n'],
  [reply.double(-Infinity), '$4\r\n-inf\r\n', ',-inf\r\n'],
  [{ kind: 'double', value: 0.1 + 0.2, text: '0.3' }, '$3\r\n0.3\r\n', ',0.3\r\n'],
  [reply.bigNumber('12'), '$2\r\n12\r\n', '(12\r\n'],
  [reply.verbatim('hi'), '$2\r\nhi\r\n', '=6\r\ntxt:hi\r\n'],
  [reply.map([1, 2]), '*2\r\n:1\r\n:2\r\n', '%1\r\n:1\r\n:2\r\n'],
  [reply.pairs([1, 2]), '*2\r\n:1\r\n:2\r\n', '*1\r\n*2\r\n:1\r\n:2\r\n'],
  [reply.set([1]), '*1\r\n:1\r\n', '~1\r\n:1\r\n'],
  [reply.push([1]), '*1\r\n:1\r\n', '>1\r\n:1\r\n'],
  [reply.several([1, 2]), ':1\r\n:2\r\n', ':1\r\n:2\r\n'],
  [reply.byProtocol(2, 3), ':2\r\n', ':3\r\n'],
  [reply.attributed([1, 2], 3), ':3\r\n', '|1\r\n:1\r\n:2\r\n:3\r\n'],
])('encodes reply %#', (value, resp2, resp3) => {
  expect(encodeReply(value, 2)).toBe(resp2);
  expect(encodeReply(value, 3)).toBe(resp3);
});

test('an independent parser reads nested RESP2 replies back', () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof({ maxDepth: 4 }, fc.string(), fc.integer(), fc.constant(null), fc.array(tie('tree'))),
  }));
  const roundTrip = (value) => {
    const read = [];
    const parser = new RedisParser({ returnReply: (item) => read.push(item), returnError: expect.unreachable });
    parser.execute(Buffer.from(encodeReply(value, 2), 'latin1'));
    expect(read).toEqual([value]);
  };
  fc.assert(fc.property(tree, roundTrip), { seed: 1 });
});

test('a long list of strings is encoded as its items are', () => {
  const items = Array.from({ length: 1100 }, (_, i) => '\xff'.repeat(i % 200));
  for (const list of [items, items.toReversed(), [...items, null]]) {
    expect(encodeReply(list, 2)).toBe(`*${list.length}\r\n${list.map((item) => encodeReply(item, 2)).join('')}`);
  }
});
