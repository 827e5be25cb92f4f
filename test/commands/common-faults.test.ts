import { describe, expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';
import { scenario } from '../support/conformance.js';

describe('mistakes that fakes of Redis tend to make', () => {
  scenario('ignoring the TYPE option of SCAN', [
    'SET title x',
    'RPUSH jobs a',
    'SADD labels a',
    'SCAN 0 COUNT 1000 TYPE list',
    'SCAN 0 COUNT 1000 TYPE zset',
  ]);

  scenario('matching keys as if they were file paths', [
    'MSET /files/2/a x xy 1',
    'KEYS /files*',
    'KEYS x{y,z}',
    'KEYS x[^z]',
    'KEYS x[^y]',
  ]);

  scenario('keeping an emptied hash', ['HSET h f 1', 'HDEL h f', 'EXISTS h', 'TYPE h']);

  scenario('reading a hash as a string', ['HSET h f v', 'GET h']);

  scenario('accepting MGET and MSET bare', ['MGET', 'MSET']);

  scenario("letting a new key inherit a deleted one's TTL", ['SET k a EX 900', 'DEL k', 'RPUSH k b', 'TTL k']);

  scenario('keeping a key whose TTL is negative', ['SET k a EX 900', 'EXPIRE k -7', 'DBSIZE', 'GET k']);

  scenario('losing the deadline under KEEPTTL', [
    'SET k 1',
    'EXPIREAT k 4102444800',
    'SET k 2 KEEPTTL',
    'EXPIRETIME k',
    'PERSIST k',
  ]);

  scenario('losing the deadline on an increment', [
    'SET n 4 EX 900',
    'INCR n',
    'INCRBY n 5',
    'INCRBYFLOAT n 0.5',
    'PERSIST n',
  ]);

  scenario('sharing a copied value, or dropping its deadline or database', [
    'RPUSH source a',
    'EXPIREAT source 4102444800',
    'COPY source copy',
    'RPUSH copy b',
    'LLEN source',
    'EXPIRETIME copy',
    'COPY source copy',
    'COPY source elsewhere DB 2',
    'SELECT 2',
    'LRANGE elsewhere 0 -1',
  ]);

  scenario('having one database under every number', ['SET k 0', 'SELECT 4', 'GET k', 'SET k 4', 'SELECT 0', 'GET k']);

  scenario('merging keys that are not valid UTF-8', [
    ['SET', 'k\xf8', 'first'],
    ['SET', 'k\xf9', 'second'],
    ['GET', 'k\xf8'],
    'DBSIZE',
  ]);

  scenario("aborting a transaction for the previous one's write", [
    ...['WATCH n', 'MULTI', 'INCR n', 'EXEC'],
    ...['WATCH n', 'MULTI', 'INCR n', 'EXEC'],
  ]);

  scenario('blocking on the first key only, or inside MULTI', [
    'RPUSH second a b',
    'BRPOP first second 1',
    'MULTI',
    'BRPOP first 0',
    'EXEC',
  ]);

  scenario("mistranslating a script's nil", [`EVAL "return nil" 0`]);

  scenario('leaving cmsgpack out', [`EVAL "return cmsgpack.unpack(cmsgpack.pack('packed'))" 0`]);

  scenario('leaving redis.setresp out', [
    'HSET h colour red',
    `EVAL "redis.setresp(3) return redis.call('HGETALL', KEYS[1]).map.colour" 1 h`,
  ]);

  test('skipping keys when each page of a scan is deleted', () => {
    const redis = createEngine({ seed: 1 }).connect();
    for (let i = 0; i < 40; i++) redis.set(`key:${i}`, 'x');
    for (const key of redis.scanIterator({ count: 5 })) redis.del(key);
    expect(redis.dbsize()).toBe(0);
  });
});
