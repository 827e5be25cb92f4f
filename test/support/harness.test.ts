import { describe, expect, test } from 'vitest';
import { custom, disconnect, raw, save, scenario, sleep, waitFor, within } from './conformance.js';
import { splitInline } from './inline.js';
import { FrameReader, show } from './resp.js';

test('inline commands split as in redis-cli', () => {
  expect(splitInline(String.raw` SET "a b\xff\n" 'it\'s\n' é "" `)).toEqual([
    'SET',
    'a b\xff\n',
    "it's\\n",
    '\xc3\xa9',
    '',
  ]);
  expect(() => splitInline('GET "open')).toThrow('Unbalanced quotes');
});

test('the reader keeps wire types apart, however the bytes are cut', () => {
  const bytes = '$-1\r\n*-1\r\n_\r\n+OK\r\n$2\r\nOK\r\n,1.0\r\n%1\r\n:1\r\n~1\r\n$2\r\n\r\n\r\n';
  const reader = new FrameReader();
  const frames = [...bytes].flatMap((byte) => reader.read(byte));
  expect(frames.map(show)).toEqual(['$-1', '*-1', '_', '+OK', "'OK'", ',1.0', "%[:1 ~['\\r\\n']]"]);
});

describe('each kind of step', () => {
  scenario('comparisons', [
    'MSET a 1 b 2 "c d" 3',
    ['SET', '\xff', 4, 'EX', 100],
    'KEYS *',
    within('PTTL "\\xff"', 90_000, 100_000),
    custom('RANDOMKEY', (key) => typeof key),
    save('value', 'GET a'),
    'ECHO {{value}}',
    'FLUSHALL',
  ]);

  scenario('blocking and time', [
    'waiter> BLPOP queue 0',
    'RPUSH queue job',
    'waiter> BLPOP queue 0',
    disconnect('waiter'),
    'RPUSH queue kept',
    waitFor('BLPOP empty 0.01'),
    'PEXPIRE queue 10',
    sleep(11),
    'EXISTS queue',
  ]);

  scenario('raw bytes', [raw('PING\r\nPI'), raw('NG\r\n*x\r\n'), 'PING', 'QUIT']);

  scenario('no observer', ['HSET h a 1 b 2', 'OBJECT ENCODING h', 'CLIENT KILL TYPE normal'], {
    config: { 'hash-max-listpack-entries': 1 },
    observer: false,
  });
});
