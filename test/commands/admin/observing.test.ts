import { custom, masked, type Step, scenario, seenBy } from '../../support/conformance.js';

function watched(...steps: Step[]): Step[] {
  return steps.map((step) => seenBy('monitor', masked(step, /^[\d.]+ | (127|in-process)[^\]]*/)));
}

/** Each entry's request and client name. */
function logged(step: Step): Step {
  return custom(step, (entries) => (entries as unknown[][]).map((entry) => [entry[3], entry[5]]));
}

scenario('MONITOR shows commands once they have run', [
  'PING',
  'other> PING',
  'monitor> MONITOR',
  ...watched(['SET', 'k', 'a "b"\n\xff'], 'LPUSH k x', 'GET', 'nope', 'CONFIG GET hz', 'SELECT 2'),
  ...watched('MULTI', 'SET k v', 'SELECT 0', 'EXEC', 'other> BLPOP list 0', 'RPUSH list x'),
  ...watched('HELLO 2 AUTH someone secret SETNAME x', 'monitor> PING', 'monitor> MONITOR', 'monitor> GET k'),
  ...watched(['EVAL', "redis.call('SELECT', 2) return redis.call('GET', 'k')", 0]),
  'monitor> EVAL "return 1" 0',
  'monitor> PUBLISH channel message',
  'monitor> RESET',
  'GET k',
  'MULTI',
  'MONITOR',
  'EXEC',
]);

scenario(
  'SLOWLOG',
  [
    'CLIENT SETNAME me',
    'CONFIG SET slowlog-log-slower-than 0',
    'SLOWLOG RESET',
    'SET k v',
    'GET',
    'LPUSH k x',
    'MULTI',
    'GET k',
    'EXEC',
    ['EVAL', "return redis.call('GET', 'k')", 0],
    'HELLO 2 AUTH someone secret',
    'CONFIG SET hz 10 MasterAuth secret',
    ['SADD', 's', 'x'.repeat(200), ...Array.from({ length: 40 }, (_, i) => i)],
    logged('SLOWLOG GET -1'),
    'SLOWLOG LEN',
    logged('SLOWLOG GET'),
    'CONFIG SET slowlog-max-len 2 slowlog-entry-max-argc 3 slowlog-entry-max-string-len 4',
    'MGET abcde b c',
    custom('SLOWLOG GET 1', (entries) => (entries as unknown[][]).map((entry) => [entry[0], entry[3]])),
    'CONFIG SET slowlog-log-slower-than -1',
    'SLOWLOG LEN',
    'SLOWLOG RESET',
    'SLOWLOG GET',
    'SLOWLOG GET -2',
    'SLOWLOG GET x',
    'SLOWLOG GET 1 2',
  ],
  { observer: false },
);
