import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesFromArray, bytesToArray } from '../../src/base/bytes.js';
import { ReplyError } from '../../src/base/errors.js';
import { encodeReply } from '../../src/protocol/encode.js';
import { RequestParser } from '../../src/protocol/request-parser.js';

function newParser({ authenticated = true, maxBulkLength = 2 ** 29 } = {}) {
  return new RequestParser({ authenticated: () => authenticated, maxBulkLength: () => maxBulkLength });
}

/** The commands in `input`, then the error that ended it, if any. */
function parse(input, chunkSize = Infinity, parser = newParser()) {
  const bytes = bytesToArray(input);
  const results = [];
  try {
    for (let start = 0; start < bytes.length; start += chunkSize) {
      parser.feed(bytes.subarray(start, start + chunkSize));
      for (let argv = parser.next(); argv; argv = parser.next()) results.push(argv);
    }
  } catch (error) {
    if (!(error instanceof ReplyError)) throw error;
    results.push(error.message.replace('ERR Protocol error: ', ''));
  }
  return results;
}

test.each([
  ['*2\r\n$3\r\nGET\r\n$0\r\n\r\nPING\r\nECHO "a b"\n', [['GET', ''], ['PING'], ['ECHO', 'a b']]],
  ['*0\r\n*-5\r\n\r\n \nPING\r\n', [['PING']]],
  ['*1\rx$4\rxPINGxx', [['PING']]],
  ['*1\n$4\nPING\n', []],
  ['ECHO a\0b\r\nPING\r\n', []],
  ['*1\r\n:1', []],
  ['PING\r\n*1\r\n:1\r\n', [['PING'], "expected '$', got ':'"]],
  ['*1\r\n\r\n', ["expected '$', got ' '"]],
  ['ECHO "a\r\n', ['unbalanced quotes in request']],
  ...['', '+1', '01', '-0', 'x', '2147483648', '-99999999999999999999'].map((count) => [
    `*${count}\r\n`,
    ['invalid multibulk length'],
  ]),
  ...['', '-1', '04', '536870913'].map((length) => [`*1\r\n$${length}\r\n`, ['invalid bulk length']]),
])('reads %j whole or byte by byte', (input, expected) => {
  expect(parse(input)).toEqual(expected);
  expect(parse(input, 1)).toEqual(expected);
});

test('the shortcut for whole arguments agrees with reading byte by byte, whatever is wrong with a length', () => {
  const length = fc.string({ unit: fc.constantFrom(...'0019-+ x\0\r\n'), maxLength: 3 });
  fc.assert(
    fc.property(fc.array(length, { minLength: 1, maxLength: 3 }), (lengths) => {
      const body = lengths.map((each) => `$${each}\r\n${'v'.repeat(Math.max(0, Number(each) || 0))}\r\n`).join('');
      const input = `*${lengths.length}\r\n${body}PING\r\n`;
      expect(parse(input)).toEqual(parse(input, 1));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([1, 7, 50])('a released chunk may be filled again: %i bytes at a time', (size) => {
  const commands = [
    ['SET', 'key', 'v'.repeat(120)],
    ['GET', 'key'],
    ['DEL', ...'abcdefghijklmnopqrstuvwxyz'],
  ];
  const input = bytesToArray(commands.map((argv) => encodeReply(argv, 2)).join(''));
  const parser = newParser();
  const chunk = new Uint8Array(64);
  const found = [];
  for (let start = 0; start < input.length; start += size) {
    const piece = input.subarray(start, start + size);
    chunk.set(piece);
    parser.feed(chunk, piece.length);
    for (let argv = parser.next(); argv; argv = parser.next()) found.push(argv);
    parser.releaseChunk();
    chunk.fill(0x2a);
  }
  expect(found).toEqual(commands);
});

test('tells apart names that begin and end alike', () => {
  const commands = ['', 'GET', 'GAT', 'GET', 'get', 'GETGET', 'G', 'HSET', 'HGET', 'x'.repeat(30), ''].map((name) => [
    name,
  ]);
  expect(parse(commands.map((argv) => encodeReply(argv, 2)).join(''))).toEqual(commands);
});

test.each([
  ['', 'too big inline request'],
  ['*', 'too big mbulk count string'],
  ['*1\r\n$', 'too big bulk count string'],
])('refuses an endless line after %j', (prefix, error) => {
  expect(parse(prefix + '1'.repeat(65_535), 1)).toEqual([]);
  expect(parse(prefix + '1'.repeat(65_537), 1)).toEqual([error]);
});

test('keeps requests small before AUTH', () => {
  const beforeAuth = (input) => parse(input, Infinity, newParser({ authenticated: false }));
  expect(beforeAuth('*10\r\n$16384\r\n')).toEqual([]);
  expect(beforeAuth('*11\r\n')).toEqual(['unauthenticated multibulk length']);
  expect(beforeAuth('*1\r\n$16385\r\n')).toEqual(['unauthenticated bulk length']);
});

test('follows proto-max-bulk-len', () => {
  expect(parse('*1\r\n$1048576\r\n', 1, newParser({ maxBulkLength: 2 ** 20 }))).toEqual([]);
  expect(parse('*1\r\n$1048577\r\n', 1, newParser({ maxBulkLength: 2 ** 20 }))).toEqual(['invalid bulk length']);
});

test('allocates nothing for a claimed length', () => {
  const before = process.memoryUsage();
  const parsers = Array.from({ length: 100 }, () => newParser());
  for (const parser of parsers) expect(parse('*2147483647\r\n$500000000\r\nabc', 1, parser)).toEqual([]);
  const after = process.memoryUsage();
  expect(after.arrayBuffers + after.heapUsed - before.arrayBuffers - before.heapUsed).toBeLessThan(100e6);
  expect(parsers[0].pendingBytes).toBe(3);
});

test('reads a megabyte sent byte by byte', () => {
  const value = 'x'.repeat(1e6);
  expect(parse(encodeReply([value], 2), 1)).toEqual([[value]]);
});

test('reads any commands back, however the stream is cut', () => {
  const command = fc.array(fc.uint8Array({ maxLength: 60, size: 'max' }).map(bytesFromArray), { minLength: 1 });
  const roundTrip = (commands, chunkSize) => {
    expect(parse(commands.map((argv) => encodeReply(argv, 2)).join(''), chunkSize)).toEqual(commands);
  };
  fc.assert(fc.property(fc.array(command), fc.integer({ min: 1, max: 200 }), roundTrip), { seed: 1, numRuns: 300 });
});

test('gives the same commands or protocol error for garbage, however it is cut', () => {
  const pieces = ['*', '$', '*1\r\n', '*2\r\n', '$1\r\n', '$0\r\n', 'a\r\n', '\r\n', ...'\r\n\0\xff"\'\\ -019x'];
  const garbage = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30, size: 'max' });
  const sameResult = (input, chunkSize) => void expect(parse(input, chunkSize)).toEqual(parse(input));
  fc.assert(fc.property(garbage, fc.integer({ min: 1, max: 9 }), sameResult), { seed: 1, numRuns: 10_000 });
});
