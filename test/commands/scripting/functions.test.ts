import { lines } from '../../lua/snippets.js';
import { scenario } from '../../support/conformance.js';

const load = (code: string) => ['FUNCTION', 'LOAD', code];
const library = (name: string, body: string) => `#!lua name=${name}\n${body}`;
const COUNTER = library(
  'counter',
  "redis.register_function('bump', function(keys, args) return redis.call('INCRBY', keys[1], args[1]) end)",
);

scenario('load, call, list, replace and delete', [
  'FUNCTION LIST',
  'FCALL bump 0',
  load(COUNTER),
  load(COUNTER),
  'FCALL bump 1 n 5',
  'FCALL BUMP 1 n x',
  'FCALL_RO bump 1 n 5',
  'FCALL bump x',
  'FCALL bump -1',
  'FCALL bump 1',
  'FUNCTION LIST WITHCODE',
  'FUNCTION LIST LIBRARYNAME C*',
  'FUNCTION LIST LIBRARYNAME x',
  'FUNCTION LIST LIBRARYNAME',
  'FUNCTION LIST withcode withcode',
  'FUNCTION STATS',
  load(library('other', "redis.register_function('Bump', function() end)")),
  ['FUNCTION', 'LOAD', 'REPLACE', library('counter', 'broken(')],
  'FCALL bump 1 n 1',
  ['FUNCTION', 'LOAD', 'REPLACE', library('counter', "redis.register_function('two', function() return 2 end)")],
  'FCALL bump 1 n 1',
  'FLUSHALL',
  'SCRIPT FLUSH',
  'FCALL two 0',
  'FUNCTION DELETE COUNTER',
  'FUNCTION DELETE counter',
  'FCALL two 0',
  load(COUNTER),
  'FUNCTION FLUSH x',
  'FUNCTION FLUSH sync x',
  'FUNCTION FLUSH ASYNC',
  'FUNCTION STATS',
  'FUNCTION KILL',
]);

scenario('flags and descriptions', [
  load(
    library(
      'l',
      "redis.register_function{function_name = 'f', description = 'd', flags = {'no-cluster', 'NO-WRITES', 'allow-oom'}, callback = function(_, args) return redis.call(unpack(args)) end}",
    ),
  ),
  'FUNCTION LIST',
  'FCALL_RO f 0 GET k',
  'FCALL f 0 SET k 1',
]);

scenario('what a function sees', [
  load(
    library(
      'l',
      "local calls, early = 0, redis redis.register_function('run', function(_, args) calls = calls + 1 return loadstring(args[1], '=t')(calls, early) end)",
    ),
  ),
  ...lines(`
    return (...)
    return (...)
    return KEYS
    x = 1
    return {redis.replicate_commands == nil, redis.register_function == nil, redis.breakpoint == nil, cjson.encode({1})}
    select(2, ...).register_function('late', type)
    return select(2, ...).call`).map((code) => ['FCALL', 'run', 0, code]),
]);

scenario('bad libraries', [
  'FUNCTION LOAD x y',
  ['FUNCTION', 'LOAD', 'x\n', 'y'],
  ...lines(`
    return 1
    #!lua
    #!lua¶
    #!lua "¶
    #!js name=a¶
    #!lua name=a name=b¶
    #!lua name=a x=b¶
    #!lua name=a-b¶
    #!lua name=¶
    #!LUA NAME=a¶`).map(load),
  ...lines(`
    x x
    redis.register_function('a', function() end) while true do end
    x = 1
    redis.x = 1
    error('x')
    redis.call('PING')
    local s = string
    redis.log(redis.LOG_DEBUG, redis.REDIS_VERSION:upper())
    redis.register_function()
    redis.register_function('a')
    redis.register_function('a', 1)
    redis.register_function({}, 1)
    redis.register_function('a-', function() end)
    redis.register_function('a', function() end) redis.register_function('a', function() end)
    redis.register_function{}
    redis.register_function{x = 1}
    redis.register_function{[true] = 1}
    redis.register_function{function_name = 'a'}
    redis.register_function{function_name = {}}
    redis.register_function{description = {}}
    redis.register_function{callback = 1}
    redis.register_function{flags = 1}
    redis.register_function{flags = {'x'}}`).map((body) => load(library('l', body))),
  'FUNCTION LIST',
]);
