import { expect, test } from 'vitest';
import { keyspace } from './keyspace.js';

test('answers piped lines as redis-cli prints them, whatever their line ends', () => {
  const lines = [
    ['\uFEFFset k "é\\n"', 'OK'],
    [''],
    ['GET k', '"\\xc3\\xa9\\n"'],
    ['GET "k', 'Invalid argument(s)'],
    ['INCR k', '(error) ERR value is not an integer or out of range'],
    ['BLPOP q 0.01', '(nil)'],
    ['SELECT 2', '(error) ERR DB index is out of range'],
    ['MGET nothing', '1) (nil)'],
    ['exit'],
    ['PING'],
  ];
  const { stdout, status } = keyspace(['repl', '--databases', '2'], lines.map(([line]) => line).join('\r\n'));
  expect(stdout).toBe(lines.flatMap(([, reply]) => (reply ? `${reply}\n` : [])).join(''));
  expect(status).toBe(0);
});

test('answers a last line that waits and has no line end', () => {
  expect(keyspace(['repl'], 'BLPOP q 0.01\nBLPOP q 0.01').stdout).toBe('(nil)\n(nil)\n');
});
