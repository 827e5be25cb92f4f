import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { type Grammar, pick, unordered, weighted } from '../grammar.js';

const SCRIPTS = [
  "return redis.call('GET', KEYS[1])",
  "return redis.pcall('INCRBY', KEYS[1], ARGV[1])",
  "redis.call('SET', KEYS[1], ARGV[1]) return {KEYS, ARGV}",
  "redis.setresp(3) return {redis.call('EXISTS', unpack(KEYS)) > 0, redis.pcall('HGET', KEYS[1], ARGV[1])}",
  "redis.call('RPUSH', KEYS[1], unpack(ARGV)) error(redis.call('TYPE', KEYS[1]).ok)",
  "redis.call('SELECT', 1) return redis.call('DEL', KEYS[1])",
  "return {pcall(redis.call, 'RENAME', KEYS[1], KEYS[2])}",
  "return cjson.encode{redis.call('MGET', unpack(KEYS)), #ARGV}",
  "#!lua flags=no-writes\nreturn {redis.pcall('DEL', KEYS[1]), redis.call('STRLEN', KEYS[1])}",
  "#!lua\nreturn redis.call('APPEND', KEYS[1], ARGV[1])",
];

const LIBRARIES = [
  "#!lua name=a\nredis.register_function('put', function(keys, args) return redis.call('SET', keys[1], args[1]) end)",
  "#!lua name=b\nredis.register_function{function_name='peek', flags={'no-writes'}, callback=function(keys) return redis.call('GET', keys[1]) end}",
  "#!lua name=b\nredis.register_function('PUT', function() return 1 end)",
];

export default {
  words: {
    script: pick(SCRIPTS, ['return (', '#!lua flags=x\n', '']),
    sha: fc.constantFrom(...SCRIPTS.map((script) => createHash('sha1').update(script).digest('hex'))),
    library: pick(LIBRARIES, ['#!lua name=a\n', 'x']),
    libraryname: pick(['a', 'b'], ['A']),
    functionname: pick(['put', 'peek'], ['PEEK', 'none']),
  },
  rules: [
    weighted(6, 'EVAL script #key [value...]'),
    weighted(2, 'EVAL_RO script #key [value...]'),
    weighted(3, '(EVALSHA|EVALSHA_RO) sha #key [value...]'),
    'SCRIPT LOAD script',
    'SCRIPT EXISTS sha...',
    weighted(0.2, 'SCRIPT FLUSH [SYNC|ASYNC]'),
    weighted(2, 'FUNCTION LOAD [REPLACE] library'),
    weighted(3, '(FCALL|FCALL_RO) functionname #key [value...]'),
    unordered('FUNCTION LIST [LIBRARYNAME libraryname] [WITHCODE]'),
    weighted(0.5, 'FUNCTION DELETE libraryname'),
    weighted(0.2, 'FUNCTION (FLUSH|STATS|KILL)'),
  ],
} satisfies Grammar;
