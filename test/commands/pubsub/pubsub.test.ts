import { custom, disconnect, scenario, unordered } from '../../support/conformance.js';

scenario('messages reach channel subscribers, then pattern subscribers', [
  'a> SUBSCRIBE news news weather',
  'a> PSUBSCRIBE n*',
  'b> PSUBSCRIBE n* w?',
  'PUBLISH news hello',
  'PUBLISH weather ""',
  'PUBLISH nobody x',
  'SELECT 5',
  'PUBLISH news "other database"',
  'a> UNSUBSCRIBE news unknown',
  'a> PUNSUBSCRIBE',
  'a> UNSUBSCRIBE',
  'PUBLISH news again',
  'a> GET k',
]);

scenario('awkward channel names', [
  'a> SUBSCRIBE "" __proto__ "\\xff\\x00"',
  'b> PSUBSCRIBE *',
  'c> PSUBSCRIBE ""',
  'PUBLISH "" x',
  'PUBLISH __proto__ x',
  'PUBLISH "\\xff\\x00" "\\x00\\r\\n"',
  unordered('PUBSUB CHANNELS *'),
  'PUBSUB CHANNELS ""',
]);

scenario('shard channels are separate, and counted apart', [
  'a> SUBSCRIBE c',
  'a> PSUBSCRIBE *',
  'a> SSUBSCRIBE c d',
  'SPUBLISH c x',
  'PUBLISH d x',
  'a> UNSUBSCRIBE',
  'a> PUNSUBSCRIBE',
  'a> UNSUBSCRIBE',
  'a> GET k',
  'a> SUNSUBSCRIBE d',
  'a> SUNSUBSCRIBE',
  'a> GET k',
]);

scenario('unsubscribing from nothing', ['UNSUBSCRIBE', 'PUNSUBSCRIBE', 'SUNSUBSCRIBE', 'UNSUBSCRIBE a b']);

scenario('what a subscriber may send', [
  'SUBSCRIBE c',
  'PING',
  'PING x',
  'GET k',
  'CLIENT GETNAME',
  'MULTI',
  'RESET',
  'other> PUBLISH c x',
  'SUBSCRIBE c',
  'QUIT',
  'other> PUBLISH c x',
]);

scenario('a client that leaves is forgotten', [
  'a> SUBSCRIBE c',
  'a> PSUBSCRIBE p',
  'a> SSUBSCRIBE s',
  disconnect('a'),
  'PUBSUB CHANNELS',
  'PUBSUB NUMPAT',
  'PUBSUB SHARDCHANNELS',
]);

scenario('PUBSUB', [
  'a> SUBSCRIBE one two',
  'b> SUBSCRIBE one',
  'a> PSUBSCRIBE p* q*',
  'b> PSUBSCRIBE p*',
  'b> SSUBSCRIBE shard',
  unordered('PUBSUB CHANNELS'),
  'PUBSUB CHANNELS t*',
  'PUBSUB CHANNELS a b',
  'pubsub shardChannels a b',
  'PUBSUB NUMSUB',
  'PUBSUB NUMSUB one two shard one',
  'PUBSUB NUMPAT',
  'PUBSUB NUMPAT x',
  'PUBSUB SHARDCHANNELS',
  'PUBSUB SHARDCHANNELS x*',
  'PUBSUB SHARDNUMSUB shard one',
  'PUBSUB',
  'PUBSUB NOSUCH',
  custom('PUBSUB HELP', (lines) => lines.some((line) => line.startsWith('NUMSUB'))),
]);

scenario(
  'a publisher hears itself after the reply',
  ['SUBSCRIBE c', 'PUBLISH c x', 'MULTI', 'PUBLISH c y', 'PING', 'EXEC'],
  {
    protocols: [3],
  },
);

scenario('subscribing inside MULTI', [
  'MULTI',
  'SUBSCRIBE a',
  'PSUBSCRIBE p',
  'SSUBSCRIBE s',
  'PUBLISH a x',
  'GET k',
  'PING',
  'UNSUBSCRIBE',
  'EXEC',
  'PING',
]);

scenario('several confirmations overflow the reply of EXEC', ['MULTI', 'SUBSCRIBE a b', 'ECHO x', 'EXEC']);

scenario('CLIENT REPLY does not silence confirmations or messages', [
  'CLIENT REPLY OFF',
  'SUBSCRIBE c',
  'other> PUBLISH c x',
  'PING',
  'UNSUBSCRIBE',
  'CLIENT REPLY ON',
  'CLIENT REPLY SKIP',
  'SUBSCRIBE c',
  'PING',
]);

scenario(
  'a blocked subscriber still gets messages',
  ['SUBSCRIBE c', 'BLPOP k 0', 'other> PUBLISH c x', 'other> RPUSH k v'],
  {
    protocols: [3],
  },
);
