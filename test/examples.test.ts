import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

async function output(example) {
  return (await promisify(execFile)(process.execPath, [`examples/${example}.mjs`])).stdout;
}

test('the demonstration', async () => {
  const text = await output('demo');
  expect(text).toMatch(/17 keys: 16 in 16 buckets and 1 in 32 buckets.*\n.*reads: 17 in 32 buckets\n/);
  expect(text).toMatch(/keys left: 0\n[\s\S]*TTL 1\n.*GET null\n[\s\S]*EXISTS 0, .*: 1\n.*later: 0\n/);
  expect(text).toMatch(/cart:\{7\} is in slot (\d+)\n.*order:\{7\} is in slot \1\n/);
});

test('inspecting keys', async () => {
  expect((await output('01-inspecting-keys')).trimEnd().split('\n')).toEqual([
    'TYPE: string list none',
    'TTL with no deadline: -1',
    'TTL with no key: -2',
    'RENAMENX onto a key that exists: 0',
    'RENAME onto it: OK leaving a string',
    'TTL after RENAME: 60',
    'COPY: 1 with TTL 60',
    'RPUSH onto a string: WRONGTYPE',
    'TTL after SET KEEPTTL: 60',
    'TTL after SET: -1',
  ]);
});

test('empty pages', async () => {
  const text = await output('02-empty-pages');
  const [, pages, empty] = text.match(/COUNT 10: (\d+) pages, (\d+) empty, 11111 keys found/);
  // A page of ten or eleven keys holds none of the one in eighteen that match about 55% of the time.
  expect(empty / pages).toBeCloseTo(0.55, 1);
  expect(text).toMatch(/^200000 keys[\s\S]*COUNT 1000: 200 pages, 0 empty, 11111 keys found/);
});

test('resizing during a scan', async () => {
  expect(await output('03-resizing-during-a-scan')).toMatch(
    /added halfway: 0 missed, 0 duplicates\n.*deleted halfway: 0 missed, \d duplicates/,
  );
});

test('delete by pattern', async () => {
  expect(await output('04-delete-by-pattern')).toMatch(
    /^1000000 keys\nKEYS found 500000; .* [\d.]+ ms\nSCAN and UNLINK deleted 500000; .* [\d.]+ ms\n500000 keys left/,
  );
});

test('DEL against UNLINK', async () => {
  const text = await output('05-del-against-unlink');
  expect(text.match(/ DEL: [\d.]+ ms, ([1-9]\d+) MB freed at once, 0 pending; later \1 MB/g)).toHaveLength(2);
  expect(text.match(/(UNLINK|user-del): [\d.]+ ms, 0 MB freed at once, 1 pending; later [1-9]\d+ MB/g)).toHaveLength(4);
});
