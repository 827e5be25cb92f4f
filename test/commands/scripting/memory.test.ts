import { save, scenario } from '../../support/conformance.js';

const SET = "return redis.call('SET', 'x', 1)";
const LIBRARY = `#!lua name=l
redis.register_function('write', function() ${SET} end)
redis.register_function{function_name = 'read', callback = function() return 1 end, flags = {'no-writes'}}
redis.register_function{function_name = 'force', callback = function() ${SET} end, flags = {'allow-oom'}}`;

scenario('scripts and functions while memory is full', [
  ['FUNCTION', 'LOAD', LIBRARY],
  save('sha', ['SCRIPT', 'LOAD', '#!lua\nreturn 2']),
  'SET filler x',
  'CONFIG SET maxmemory 1',
  ...[
    SET,
    `redis.call('GET', 'none') ${SET}`,
    `redis.call('DEL', 'none') ${SET}`,
    '#!lua\nreturn 1',
    '#!lua\nreturn (',
    '#!lua flags=nope\nreturn 1',
    `#!lua flags=allow-oom\n${SET}`,
    '#!lua flags=no-writes\nreturn 1',
  ].map((script) => ['EVAL', script, 0]),
  ['EVAL_RO', '#!lua\nreturn 1', 0],
  'EVALSHA {{sha}} 0',
  'FCALL write 0',
  'FCALL_RO write 0',
  'FCALL read 0',
  'FCALL force 0',
  ['FUNCTION', 'LOAD', 'REPLACE', LIBRARY],
  'MULTI',
  ['EVAL', '#!lua\nreturn 1', 0],
  'FCALL write 0',
  'EXEC',
  'MULTI',
  ['EVAL', SET, 0],
  'EXEC',
]);
