import { keyword } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { DUMP_FORMATS } from '../../rdb/dump-formats.js';
import type { RefusalWording } from '../../server/declarations/catalogue.js';
import { SHARED_DIFFERENCES } from '../differences.js';
import { before, reworded, rewording } from '../overrides.js';
import type { Profile } from '../profile.js';
import * as older from '../redis-7.4/data-types.js';
import { redis74 } from '../redis-7.4/index.js';
import { goesUnrouted } from '../redis-7.4/routing.js';
import { redis88 } from '../redis-8.8/index.js';
import { clientCommands, clientFilters } from './clients.js';
import { cluster, clusterCommands } from './cluster.js';
import { idleTrims } from './collections.js';
import { commandLogCommands, loggingSizes } from './command-log.js';
import { deadFields } from './dead-fields.js';
import { doubles, parseSortWeight } from './doubles.js';
import facts from './facts.json' with { type: 'json' };
import { fieldDeadlines } from './field-deadlines.js';
import { namingTheMember, polygons } from './geo.js';
import { lua, refusalsInScripts, scripting, scriptShow } from './lua.js';
import { parameters } from './parameters.js';
import { reports } from './reports.js';
import { scanning } from './scanning.js';
import { goesUntracked, streamProgress } from './streams.js';
import { delifeq, isEmbedded, strings } from './strings.js';
import { REDIS_VERSION } from './version.js';

const namingTheCommand: RefusalWording = (error, { command }) =>
  reworded(error, [[/^ERR Command(?= not allowed inside a transaction)/, `$& '${command?.name}'`]]);

/** A stranger does not learn which commands exist. */
const loginFirst: RefusalWording = (error, { client, command }) =>
  client.isAuthenticated || client.isTrusted || command?.flags.has('no_auth')
    ? error
    : new ReplyError('NOAUTH Authentication required.');

const namingItself: RefusalWording = (error) =>
  reworded(error, [[/^MISCONF Redis(.*)Redis logs/, 'MISCONF Valkey$1Valkey logs']]);

/** A background save is over before its command returns, so there is never one to cancel. */
const cancellingSaves = before('bgsave', (_, argv) => {
  if (argv.length !== 2 || keyword(argv[1]) !== 'cancel') return;
  throw new ReplyError('ERR Background saving is currently not in progress or scheduled');
});

/** Valkey grew from Redis 7.2, but has since built much of what later releases have. So it starts from Redis 8.8. */
export const valkey91: Profile = {
  ...redis88,
  name: 'valkey-9.1',
  title: 'Valkey 9.1',
  base: redis88,
  facts,
  redisVersion: REDIS_VERSION,
  dumpFormat: DUMP_FORMATS['valkey-9.1'],
  modules: [],
  families: [
    { group: 'string', commands: [delifeq] },
    { group: 'connection', commands: clientCommands },
    { group: 'scripting', commands: [scriptShow] },
    { group: 'server', commands: commandLogCommands },
    { group: 'cluster', commands: clusterCommands },
  ],
  dialect: {
    lua,
    goesUntracked,
    isEmbedded,
    parseSortWeight,
    streamProgress,
    logsScriptsCaller: true,
    routesUnsubscribing: true,
    goesUnrouted,
    listsForeignKeys: true,
    scansTypeFirst: true,
    takesNegativeOffsets: true,
    weighsEveryMember: true,
    takesPlusForLastId: true,
    trustsEntriesRead: true,
    announcesSetFirst: true,
    expiresPastDeadlines: true,
    hasDatabaseRules: true,
    leavesDeadFields: true,
    packsNoFieldDeadlines: true,
  },
  parameters,
  absentOptions: { ...redis74.absentOptions, '8.4': 'set:ifne set:ifdeq set:ifdne xread:claim xreadgroup:claim' },
  absentForms: [],
  overrides: [
    polygons,
    namingTheMember,
    older.coordinatesWith17Decimals,
    older.streamsWithoutIdempotency,
    older.unbalancedStreams,
    cancellingSaves,
    idleTrims,
    rewording('acl|load acl|save', [/Redis /g, '']),
    ...doubles,
    ...strings,
    ...fieldDeadlines,
    ...deadFields,
    ...scanning,
    ...scripting,
    ...clientFilters,
    ...cluster,
    ...reports,
    loggingSizes,
  ],
  refusals: [...redis74.refusals, loginFirst, namingItself, namingTheCommand, refusalsInScripts],
  differences: {
    ...SHARED_DIFFERENCES,
    absent:
      'Import mode, several databases in a cluster, atomic slot migration, and SAFE and FAILOVER at shutdown are absent. A parameter that would turn one on is refused.',
    replicas: 'Replicas and Sentinels are those of Redis 8.8, and never answer REDIRECT.',
    reports: 'INFO has no TLS or Cluster Info section. Client ids start at 1, which Valkey keeps for itself.',
    overflow: "A field's deadline is held at 2^53 ms, and a size beyond 2^64 in CONFIG SET at that.",
    embstr: 'A string that lost `embstr` to a TTL gets it back with PERSIST.',
    useCounts: 'A conditional SET may count as another number of uses of its key.',
    clusterState:
      "In a cluster `databases` reads 1, a slot stays marked as migrating until its old owner is told, and CLUSTERSCAN's cursors have other hash tags.",
    valkeyFaults:
      'Two bugs are left out. HSETEX on a key spelt like NX, XX, FNX or FXX names another key in its events. Once a script has been refused a key in a cluster, later scripts are refused everything.',
  },
};
