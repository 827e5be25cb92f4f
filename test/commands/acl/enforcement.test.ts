import { custom, scenario } from '../../support/conformance.js';
import { log, loggedIn } from './helpers.js';

const as = (client: string, ...steps: string[]) => steps.map((step) => `${client}> ${step}`);
const info = (pattern: RegExp) => custom('INFO everything', (text) => text.match(pattern));

scenario('commands, subcommands and first arguments', [
  ...loggedIn('u', '~* +@read -hget +select|1 +config|get +echo|Hi'),
  ...as(
    'u',
    'GET k',
    'SET k v',
    'HGET h f',
    'SELECT 1',
    'SELECT 2',
    'ECHO hI',
    'ECHO no',
    'CONFIG GET hz',
    'CONFIG SET hz 5',
    'SET k',
  ),
  'ACL SETUSER u -@connection +@slow',
  ...as('u', 'SELECT 1', 'CONFIG SET hz 5'),
  log(),
]);

scenario('keys, in every database', [
  'MSET shop:1 a price:1 b secret c',
  ...loggedIn('u', '~shop:* %R~price:* %W~inbox:* +@all'),
  ...as(
    'u',
    'MGET shop:1 price:1',
    'MGET shop:1 secret',
    'SET price:1 x',
    'LPUSH inbox:1 x',
    'LLEN inbox:1',
    'LPOP inbox:1',
  ),
  ...as(
    'u',
    'RENAME shop:1 secret',
    'COPY price:1 shop:2',
    'WATCH secret',
    'GET ""',
    'KEYS *',
    'SELECT 1',
    'GET secret',
    'FLUSHALL',
  ),
]);

scenario('a selector that is opened twice', [
  'ACL SETUSER u (+nosuch (~a +set)',
  'ACL SETUSER u (+get (~a',
  'ACL SETUSER u ( ( "(+@all ~b)"',
]);

scenario('one selector must allow the whole command', [
  ...loggedIn('u', '+get ~a (+mget ~b) (+mget ~c ~d) (+publish &x)'),
  ...as('u', 'GET a', 'GET b', 'MGET a', 'MGET c d', 'MGET b c', 'MGET c d b', 'PUBLISH x 1', 'PUBLISH y 1', 'DEL a'),
  log(),
]);

scenario('losing a channel drops those who listen to it', [
  'ACL SETUSER u on nopass +@all &a* &b* &c*',
  ...['channel', 'pattern', 'shard', 'idle'].map((client) => `${client}> AUTH u x`),
  'channel> SUBSCRIBE a1 x',
  'channel> SUBSCRIBE a1',
  'pattern> PSUBSCRIBE b1*',
  'pattern> PSUBSCRIBE b*',
  'shard> SSUBSCRIBE c1',
  'ACL SETUSER u -@all',
  'ACL SETUSER u resetchannels &a1 &b* (&c?)',
  'ACL SETUSER u resetchannels &a1 &*b*',
  'ACL SETUSER u clearselectors',
  'PUBLISH a1 still',
  'ACL SETUSER u reset',
  'idle> PING',
]);

scenario(
  'a subscription from before the login',
  ['u> SUBSCRIBE a', ...loggedIn('u', '+@all'), 'ACL SETUSER u &b', 'ACL SETUSER u on'],
  { protocols: [3] },
);

scenario('transactions', [
  ...loggedIn('u', '~a &c +@all'),
  ...as('u', 'MULTI', 'SET a 1', 'SET b 1', 'EXEC', 'MULTI', 'SET a 1', 'GET a', 'PUBLISH c x'),
  'ACL SETUSER u -get resetchannels',
  ...as('u', 'EXEC', 'MULTI', 'SET a 2'),
  'ACL SETUSER u -exec',
  ...as('u', 'EXEC', 'DISCARD'),
  'GET a',
  log(),
  info(/errorstat_NOPERM\S+|acl_access\S+/g),
  custom('INFO commandstats', (text) =>
    text.match(/(?<=cmdstat_(get|set|exec):.*)(rejected|failed)_calls=\d+/g).sort(),
  ),
]);

scenario('EXEC counts as failed only if its last command is refused', [
  ...loggedIn('u', '~* +@all'),
  ...as('u', 'MULTI', 'GET a', 'SET a 1'),
  'ACL SETUSER u -get',
  ...as('u', 'EXEC', 'MULTI', 'SET a 1', 'SET a 2'),
  info(/(?<=cmdstat_exec:.*)failed_calls=\d+/g),
  'ACL SETUSER u -set',
  'u> EXEC',
  info(/(?<=cmdstat_exec:.*)failed_calls=\d+/g),
]);

scenario('a blocked command is checked again when it wakes', [
  ...loggedIn('u', '~queue +@all'),
  'u> BLPOP queue 0',
  'ACL SETUSER u resetkeys',
  'RPUSH queue job',
  'LLEN queue',
  log(),
  info(/errorstat_NOPERM\S+|(?<=cmdstat_blpop:.*)(rejected|failed)_calls=\d+/g),
]);

scenario('every kind of wait is checked again, and takes nothing if refused', [
  ...loggedIn('u', '~* +@all'),
  'u> BLMOVE a b LEFT LEFT 0',
  'ACL SETUSER u resetkeys ~a ~s',
  'RPUSH a 1',
  'EXISTS a b',
  'XGROUP CREATE s g $ MKSTREAM',
  'u> XREAD BLOCK 0 STREAMS s $',
  'ACL SETUSER u -xread',
  'XADD s 1-1 f v',
  'XGROUP SETID s g $',
  'u> XREADGROUP GROUP g c BLOCK 0 STREAMS s >',
  'ACL SETUSER u resetkeys ~z',
  'XADD s 2-1 f v',
  'XPENDING s g',
  'u> BZPOPMIN z 0',
  'next> BZPOPMIN z 0',
  'ACL SETUSER u -@blocking',
  'ZADD z 1 m',
  log(),
]);

scenario('a paused command is checked again', [
  ...loggedIn('u', '~* +@all'),
  'CLIENT PAUSE 100000 WRITE',
  'u> SET a 1',
  'ACL SETUSER u -set',
  'CLIENT UNPAUSE',
  'GET a',
]);

scenario(
  'broadcast tracking and notifications name keys that the user may not read',
  [
    ...loggedIn('u', '~a &__keyevent@0__:set +@all'),
    ...as('u', 'CLIENT TRACKING on BCAST', 'SUBSCRIBE __keyevent@0__:set', 'PSUBSCRIBE __key*'),
    'SET secret 1',
  ],
  { protocols: [3], config: { 'notify-keyspace-events': 'KEA' } },
);

scenario('scripts and functions have the rights of their caller', [
  `FUNCTION LOAD "#!lua name=lib\\nredis.register_function('read', function(_, args) return redis.call('GET', args[1]) end)"`,
  ...loggedIn('u', '~a %R~r &c +@all -del'),
  ...['GET a', 'GET b', 'DEL a', 'PUBLISH x y'].map(
    (request) => `u> EVAL "return redis.acl_check_cmd(unpack(ARGV))" 0 ${request}`,
  ),
  'ACL LOG',
  ...['GET a', 'GET b', 'DEL a', 'PUBLISH x y'].map(
    (request) => `u> EVAL "return redis.call(unpack(ARGV))" 0 ${request}`,
  ),
  ...as(
    'u',
    `EVAL_RO "return redis.pcall('SET', 'b', 1)" 0`,
    'EVAL "return 1" 1 r',
    'EVAL_RO "return 1" 1 r',
    'FCALL read 0 a',
    'FCALL read 0 z',
  ),
  log(),
]);

scenario("SORT's patterns need the right to read every key", [
  'RPUSH list 2 1',
  ...loggedIn('u', '~list ~w* +@all'),
  ...as(
    'u',
    'SORT list',
    'SORT list BY nosort',
    'SORT list BY w*',
    'SORT_RO list GET w*',
    'SORT list GET #',
    'SORT list STORE out',
  ),
  `u> EVAL "return redis.pcall('SORT', 'list', 'BY', 'w*')" 0`,
  'ACL SETUSER u (+get %R~*) (+sort %W~*)',
  'u> SORT list BY w*',
  'ACL SETUSER u (+sort %R~*)',
  ...as('u', 'SORT list BY w* GET #', 'SORT list BY w* STORE w1', 'SORT_RO list BY w*'),
]);

scenario('which destination is checked, and which is written', [
  'RPUSH a 1',
  'GEOADD ag 0 0 m',
  ...loggedIn('u', '~a* +@all'),
  ...as('u', 'SORT a STORE a1 STORE b1', 'SORT a STORE b2 STORE a2', 'SORT a STORE by'),
  ...['STORE b4 STORE a4', 'STORE a5 STORE a6', 'STORE a6 STOREDIST b6', 'STOREDIST b7 STORE a7'].map(
    (options) => `u> GEORADIUS ag 0 0 1 km ${options}`,
  ),
  'u> GEORADIUSBYMEMBER ag m 1 km STOREDIST b8 STOREDIST a8',
  'KEYS *',
]);

scenario('the log groups equal denials, and keeps to its length', [
  ...loggedIn('u', '+get'),
  ...as('u', 'GET a', 'GET b', 'GET a'),
  log(),
  ...Array.from({ length: 10 }, (_, i) => `u> GET ${i}`),
  'u> GET a',
  log('1'),
  custom('ACL LOG', (entries) => entries.length),
  'CONFIG SET acllog-max-len 2',
  custom('ACL LOG 100', (entries) => entries.length),
  'u> GET a',
  custom('ACL LOG 100', (entries) => entries.length),
  'u> GET c',
  log(),
  'CONFIG SET acllog-max-len 0',
  'u> GET d',
  'ACL LOG',
  'CONFIG SET acllog-max-len 5',
  'u> GET e',
  log(),
  ...['-1', '0', 'x', '1 2', 'reset', ''].map((argument) => `ACL LOG ${argument}`),
  'CONFIG RESETSTAT',
  info(/acl_access\S+/g),
]);
