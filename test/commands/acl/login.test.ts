import { custom, masked, on, raw, scenario, seenBy } from '../../support/conformance.js';
import { log, loggedIn } from './helpers.js';

const UNOBSERVED = { observer: false, protocols: [2] } as const;
const greeting = (step: string) => custom(step, (reply) => reply.slice(0, 6));

scenario('with no password', ['AUTH x', 'AUTH default x', 'AUTH nobody x', 'AUTH a b c', 'AUTH', 'ACL WHOAMI', log()]);

scenario(
  'requirepass',
  [
    'GET k',
    'NOPE',
    'GET',
    'MULTI',
    'EXEC',
    'HELLO 3',
    'HELLO 2 SETNAME me',
    'AUTH wrong',
    'HELLO 3 AUTH default wrong',
    'RESET',
    'AUTH secret',
    'GET k',
    'AUTH wrong',
    'GET k',
    'CLIENT GETNAME',
    'ACL LIST',
    log(),
    'RESET',
    'GET k',
    greeting('HELLO 3 AUTH default secret SETNAME me'),
    'CLIENT GETNAME',
    'other> QUIT',
  ],
  { ...UNOBSERVED, config: { requirepass: 'secret' } },
);

scenario(
  'a new password is asked only of new clients',
  [
    'early> PING',
    'CONFIG SET requirepass one',
    'early> PING',
    'late> PING',
    'CONFIG SET requirepass ""',
    'late> PING',
    'late> HELLO 2',
    'CONFIG SET requirepass two',
    'late> PING',
    'late> AUTH one',
    'late> AUTH two',
    'ACL SETUSER default >three',
    'CONFIG SET requirepass two',
    'CONFIG GET requirepass',
    'ACL LIST',
    'CONFIG SET requirepass four',
    'ACL LIST',
  ],
  UNOBSERVED,
);

scenario(
  'a default user who is off, or limited',
  [
    'ACL SETUSER admin on >secret ~* +@all',
    'ACL SETUSER default off',
    'PING',
    'new> PING',
    'new> AUTH default x',
    'new> AUTH x',
    'new> AUTH admin secret',
    'new> ACL SETUSER default on -get',
    'GET k',
    'new> ACL SETUSER default +@all',
    'GET k',
  ],
  UNOBSERVED,
);

scenario(
  'requests are small until a login',
  [raw('*11\r\n'), on('long', raw('*2\r\n$4\r\nAUTH\r\n$16385\r\n')), on('fits', ['AUTH', 'x'.repeat(16_384)])],
  { protocols: [2], config: { requirepass: 'secret' } },
);

const HTTP_STEPS = [
  on('post', raw('POST / HTTP/1.1\r\nHost: localhost\r\n\r\nSET k v\r\n')),
  on('get', raw('GET / HTTP/1.1\r\nhost: localhost\r\n\r\nSET k v\r\n')),
  'framed> post',
  'queued> MULTI',
  'queued> Host: x',
  'near> Host x',
  'EXISTS k',
];

scenario('HTTP is dropped', HTTP_STEPS);
scenario('HTTP is dropped before a login', HTTP_STEPS, { protocols: [2], config: { requirepass: 'secret' } });

scenario('switching users', [
  ...loggedIn('u', '+acl|whoami +client|info'),
  'u> ACL WHOAMI',
  custom('u> CLIENT INFO', (line) => /user=\S+/.exec(line)![0]),
  'ACL SETUSER u off',
  'u> ACL WHOAMI',
  'u> AUTH u secret',
  'ACL SETUSER u on resetpass',
  'u> AUTH u ""',
  'u> ACL WHOAMI',
  'u> RESET',
  'u> ACL WHOAMI',
]);

scenario('DELUSER and CLIENT KILL USER drop clients', [
  ...loggedIn('a', '~* +@all'),
  ...loggedIn('b', '~* +@all'),
  ...loggedIn('c', '~* +@all'),
  'a> BLPOP queue 0',
  'ACL DELUSER a',
  'RPUSH queue kept',
  'LLEN queue',
  'CLIENT KILL USER a',
  'CLIENT KILL USER b',
  'c> MULTI',
  'c> ACL WHOAMI',
  'c> ACL DELUSER c',
  'c> EXEC',
]);

scenario('MONITOR hides passwords', [
  'ACL SETUSER u on >secret +@all',
  'monitor> MONITOR',
  ...['AUTH u secret', 'AUTH u wrong', 'HELLO 2 AUTH u wrong', 'ACL SETUSER u >other', 'GET refused', 'ACL WHOAMI'].map(
    (step) => seenBy('monitor', masked(step, /^[\d.]+ \[0 \S+\]/)),
  ),
]);

scenario(
  'SLOWLOG hides passwords',
  [
    'CONFIG SET slowlog-log-slower-than 0',
    'ACL SETUSER u on >secret +@all',
    'AUTH u secret',
    'HELLO 2 AUTH u wrong',
    'ACL GETUSER u',
    'CONFIG SET requirepass secret',
    'ACL DELUSER nobody',
    custom('SLOWLOG GET 6', (entries) => entries.map((entry) => entry[3].join(' '))),
  ],
  UNOBSERVED,
);
