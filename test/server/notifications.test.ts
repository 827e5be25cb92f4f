import { scenario, sleep, waitFor } from '../support/conformance.js';

const LISTEN = 'sub> PSUBSCRIBE __*';
const events = (letters) => ({ config: { 'notify-keyspace-events': letters } });

scenario('nothing is sent by default', [LISTEN, 'SET k v', 'DEL k']);

scenario(
  'the keyspace message comes before the keyevent one, and both name the database',
  [
    LISTEN,
    'exact> SUBSCRIBE __keyspace@0__:k __keyevent@2__:set',
    'SET k v EX 100',
    'SELECT 2',
    ['SET', '\xff\0', 'v'],
  ],
  events('KEA'),
);

for (const letters of ['A', 'K', 'Eg', 'E$', 'El', 'Es', 'Eh', 'Ez', 'Et', 'Em', 'En', 'Eo', 'Ec', 'EA', 'K$n']) {
  scenario(
    `the letters ${letters} select their events`,
    [LISTEN, 'GET k', 'RPUSH k a', 'SET k v', 'SADD s a', 'HSET h f v', 'ZADD z 1 a', 'XADD x 1-1 f v', 'DEL s'],
    events(letters),
  );
}

scenario('CONFIG SET takes effect at once', [
  LISTEN,
  'CONFIG SET notify-keyspace-events E$',
  'SET k v',
  'CONFIG SET notify-keyspace-events ""',
  'SET k v',
]);

scenario(
  'expired arrives with no further command',
  [LISTEN, waitFor('SET k v PX 10', { sub: 1 }), 'HSET h f v', 'DBSIZE'],
  events('Ex'),
);

scenario(
  'a read of a dead key sends expired, then keymiss',
  ['DEBUG SET-ACTIVE-EXPIRE 0', LISTEN, 'SET k v PX 5', sleep(10), 'GET k'],
  events('Exm'),
);

scenario(
  'a RESP3 subscriber hears its own events after the reply',
  ['PSUBSCRIBE __*', 'SET k v', 'MULTI', 'DEL k', 'GET k', 'EXEC'],
  {
    ...events('EA'),
    protocols: [3],
  },
);

for (const letters of ['Sh', 'Th', 'Ih', 'Vh', 'KESTIVA', 'STIV', 'STIVg$']) {
  scenario(
    `per-field channels with ${letters}`,
    [
      LISTEN,
      'HSET h a 1 "b,c" 2 "" 3 a 4',
      'HSET "x|y" f 1',
      'HSET "x\\ny" f 1',
      'HSET h "f\\ng|" 1',
      'HDEL h a missing',
      'HEXPIRE h 1000 FIELDS 2 "b,c" missing',
      'HINCRBY h n 1',
      'SADD s a',
      'SET k v',
      'DEL h',
    ],
    events(letters),
  );
}
