const { writeSync } = require('node:fs');
const { setTimeout } = require('node:timers');
const { createEngine } = require('keyspace-engine');

// By the time that this script loads Lua, Jest has taken the file's environment down.
test('a test leaves a timer behind', () => {
  const redis = createEngine().connect();
  setTimeout(() => writeSync(1, `Lua gave ${redis.call('EVAL', 'return 1', 0)}\n`), 300);
});
