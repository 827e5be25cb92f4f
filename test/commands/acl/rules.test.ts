import { custom, scenario, unordered } from '../../support/conformance.js';

const HASH_OF_A = 'ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb';

function shown(...ruleLines: string[]) {
  return ruleLines.flatMap((rules) => [`ACL SETUSER u ${rules}`, 'ACL GETUSER u']);
}

scenario('users are made, listed and removed', [
  'ACL LIST',
  'ACL GETUSER default',
  'ACL GETUSER u',
  'ACL SETUSER u',
  'ACL SETUSER __proto__ on',
  'ACL SETUSER ""',
  'ACL SETUSER U on >a ~a %R~b &c +get (+set ~x) (&*)',
  'ACL SETUSER "a b"',
  'ACL SETUSER "a\\x00"',
  'ACL USERS',
  'ACL LIST',
  'ACL DELUSER u default',
  'ACL DELUSER u u nobody U',
  'ACL USERS',
]);

scenario(
  'passwords and flags',
  shown(
    'ON >a >b >a',
    `!${HASH_OF_A}`,
    '<a',
    `nopass #${HASH_OF_A}`,
    'nopass',
    'resetpass',
    '> skip-sanitize-payload',
    '#abc',
    '!abc',
    `#${HASH_OF_A.toUpperCase()}`,
    'reset ""',
  ),
);

scenario(
  'key and channel rules',
  shown(
    '~a %R~b %W~b %w~c %R ~a',
    '%RW~*',
    '~*',
    '~a',
    '%R~a',
    'resetkeys %~a',
    '%',
    'resetkeys %RR~a',
    'resetkeys "~a b"',
    '&a &a & &b',
    '"&a\\tb"',
    'allchannels',
    '&a',
    'resetchannels resetkeys',
  ),
);

scenario(
  'command rules are listed once each, where they last stood',
  shown(
    '+get +@hash -hget +config -config|set +select|0 +select|A +GET +@HASH',
    '+select -config',
    'allcommands -@read +@read',
    'nocommands',
    '+nope',
    '+@nope',
    '+get|',
    '+|get',
    '-get|a',
    '+config|nope',
    '+config|get|a',
    '+get|a|b',
    'nope',
  ),
);

scenario(
  'rules may name what only Redis has',
  shown('+@all -shutdown -replicaof -module|load +hotkeys|get -@array +lolwut|version', '+hotkeys|nope'),
);

scenario(
  'selectors',
  shown(
    '(+get ~a*) "(+set  %W~b &c)" ()',
    '(+get',
    '(+get on)',
    '(+get (~a))',
    ')',
    'clearselectors',
    `'("+get" "~a")' '("+get)'`,
    'reset',
  ),
);

scenario('a bad rule applies none, and makes no user', [
  'ACL SETUSER u on +get nope',
  'ACL USERS',
  ...shown('+get', 'on >a ~a &a +set (+del) nope'),
]);

scenario('acl-pubsub-default', [
  'ACL SETUSER old',
  'CONFIG SET acl-pubsub-default allchannels',
  'ACL SETUSER new (+get)',
  'ACL LIST',
  'ACL SETUSER old reset',
  'ACL LIST',
]);

scenario('CAT, GENPASS, LOAD and SAVE', [
  'ACL CAT',
  unordered('ACL CAT Transaction'),
  'ACL CAT all',
  'ACL CAT read write',
  ...['', '1', '5', '4096'].map((bits) =>
    custom(`ACL GENPASS ${bits}`, (text) => [text.length, /^[0-9a-f]+$/.test(text)]),
  ),
  ...['0', '4097', 'x', '5 5'].map((bits) => `ACL GENPASS ${bits}`),
  'ACL LOAD',
  'ACL SAVE',
  'ACL NOPE',
]);

scenario('DRYRUN', [
  'ACL SETUSER u ~a* %R~r* %W~w* &c* +@all -del -config +config|get',
  ...[
    'GET a',
    'DEL a',
    'GET b',
    'CONFIG GET x',
    'CONFIG SET x y',
    'SET w 1',
    'SET w 1 GET',
    'SET r 1',
    'EXISTS r w b',
    'COPY r w',
    'COPY w r',
    'PUBLISH x y',
    'PSUBSCRIBE c*',
    'PSUBSCRIBE c1*',
    'SUBSCRIBE c1 x',
    'UNSUBSCRIBE x',
    'SPUBLISH c1 y',
    'EVAL x 3 b',
    'ZUNIONSTORE b 0 a',
    'ZUNIONSTORE b 1 a',
    'NOPE',
    'CONFIG NOPE',
    'GET',
    'CONFIG GET',
  ].map((request) => `ACL DRYRUN u ${request}`),
  'ACL DRYRUN nobody GET a',
  'ACL LOG',
]);
