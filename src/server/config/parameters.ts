import { INT32_MIN, INT64_MAX } from '../../base/integers.js';
import { EVICTION_POLICIES } from '../../keyspace/access.js';
import type { Settings } from '../settings.js';
import {
  eventLetters,
  hostName,
  memoryOrPercent,
  oomScores,
  outputLimits,
  percentiles,
  savePoints,
  shutdownFlags,
  tickRate,
} from './compound-kinds.js';
import { anyText, integer, type Kind, matching, memory, oneOf, UINT64_MAX, yesOrNo } from './kinds.js';

export interface Parameter {
  readonly name: string;
  readonly kind: Kind;
  /** The default of a parameter that is only stored. One that takes effect has its default in `Settings`. */
  readonly inertDefault?: string;
}

const MEGABYTE = 1024 * 1024;
/** Each database is made at the start, so a mistyped number must not exhaust the heap. */
const MOST_DATABASES = 65_536;

const count = integer(0, INT64_MAX);
const port = integer(0, 65_535);
const permission = oneOf('no', 'yes', 'local');

/** For a parameter whose silent neglect would mislead. */
function unsupported(feature: string): Kind {
  return matching(/^$/, `${feature} is not supported`);
}

const ACTIVE: Readonly<Record<keyof Settings, Kind>> = {
  'acl-pubsub-default': oneOf('allchannels', 'resetchannels'),
  'acllog-max-len': count,
  'active-expire-effort': integer(1, 10),
  activerehashing: yesOrNo,
  'client-output-buffer-limit': outputLimits,
  'client-query-buffer-limit': memory(MEGABYTE),
  'cluster-allow-pubsubshard-when-down': yesOrNo,
  'cluster-allow-reads-when-down': yesOrNo,
  'cluster-announce-hostname': hostName,
  'cluster-announce-ip': anyText,
  'cluster-announce-port': port,
  'cluster-enabled': yesOrNo,
  'cluster-preferred-endpoint-type': oneOf('ip', 'hostname', 'unknown-endpoint'),
  'cluster-require-full-coverage': yesOrNo,
  databases: integer(1, MOST_DATABASES),
  'enable-debug-command': permission,
  'hash-max-listpack-entries': count,
  'hash-max-listpack-value': memory(),
  'hll-sparse-max-bytes': memory(),
  hz: tickRate,
  'lazyfree-lazy-eviction': yesOrNo,
  'lazyfree-lazy-expire': yesOrNo,
  'lazyfree-lazy-server-del': yesOrNo,
  'lazyfree-lazy-user-del': yesOrNo,
  'lazyfree-lazy-user-flush': yesOrNo,
  'lfu-decay-time': integer(),
  'lfu-log-factor': integer(),
  'list-max-listpack-size': integer(INT32_MIN),
  maxclients: integer(1, 2 ** 32 - 1),
  maxmemory: memory(0, UINT64_MAX),
  'maxmemory-eviction-tenacity': integer(0, 100),
  'maxmemory-policy': oneOf(...EVICTION_POLICIES),
  'maxmemory-samples': integer(1, 64),
  'notify-keyspace-events': eventLetters,
  'protected-mode': yesOrNo,
  'proto-max-bulk-len': memory(MEGABYTE),
  rdbcompression: yesOrNo,
  requirepass: anyText,
  'set-max-intset-entries': count,
  'set-max-listpack-entries': count,
  'set-max-listpack-value': count,
  'slowlog-entry-max-argc': integer(2),
  'slowlog-entry-max-string-len': integer(1, INT64_MAX),
  'slowlog-log-slower-than': integer(-1, INT64_MAX),
  'slowlog-max-len': count,
  'stream-idmp-duration': integer(1, 86_400),
  'stream-idmp-maxsize': integer(1, 10_000),
  'stream-node-max-bytes': memory(),
  'stream-node-max-entries': count,
  timeout: integer(),
  'tracking-table-max-keys': count,
  'zset-max-listpack-entries': count,
  'zset-max-listpack-value': memory(),
};

/** Parameters with no meaning in process. They are checked and stored, so that set-up code written for Redis runs. */
const INERT: Readonly<Record<string, readonly [kind: Kind, defaultText: string]>> = {
  aclfile: [unsupported('an ACL file'), ''],
  'active-defrag-cycle-max': [integer(1, 99), '25'],
  'active-defrag-cycle-min': [integer(1, 99), '1'],
  'active-defrag-ignore-bytes': [memory(1), '100mb'],
  'active-defrag-max-scan-fields': [integer(1, INT64_MAX), '1000'],
  'active-defrag-threshold-lower': [integer(0, 1000), '10'],
  'active-defrag-threshold-upper': [integer(0, 1000), '100'],
  activedefrag: [yesOrNo, 'no'],
  'always-show-logo': [yesOrNo, 'no'],
  'aof-load-truncated': [yesOrNo, 'yes'],
  'aof-rewrite-incremental-fsync': [yesOrNo, 'yes'],
  'aof-timestamp-enabled': [yesOrNo, 'no'],
  'aof-use-rdb-preamble': [yesOrNo, 'yes'],
  appenddirname: [anyText, 'appendonlydir'],
  appendfilename: [anyText, 'appendonly.aof'],
  appendfsync: [oneOf('everysec', 'always', 'no'), 'everysec'],
  appendonly: [yesOrNo, 'no'],
  'auto-aof-rewrite-min-size': [memory(), '64mb'],
  'auto-aof-rewrite-percentage': [integer(), '100'],
  bind: [anyText, '127.0.0.1'],
  'busy-reply-threshold': [count, '5000'],
  'cluster-allow-replica-migration': [yesOrNo, 'yes'],
  'cluster-announce-bus-port': [port, '0'],
  'cluster-config-file': [anyText, 'nodes.conf'],
  'cluster-migration-barrier': [integer(), '1'],
  'cluster-node-timeout': [count, '15000'],
  'cluster-port': [port, '0'],
  'cluster-replica-no-failover': [yesOrNo, 'no'],
  'cluster-replica-validity-factor': [integer(), '10'],
  'crash-log-enabled': [yesOrNo, 'yes'],
  'crash-memcheck-enabled': [yesOrNo, 'yes'],
  daemonize: [yesOrNo, 'no'],
  dbfilename: [anyText, 'dump.rdb'],
  dir: [anyText, '.'],
  'dynamic-hz': [yesOrNo, 'yes'],
  'enable-module-command': [permission, 'no'],
  'enable-protected-configs': [permission, 'no'],
  'hide-user-data-from-log': [yesOrNo, 'no'],
  'ignore-warnings': [anyText, ''],
  'io-threads': [integer(1, 128), '1'],
  'jemalloc-bg-thread': [yesOrNo, 'yes'],
  'key-memory-histograms': [yesOrNo, 'no'],
  'latency-monitor-threshold': [count, '0'],
  'latency-tracking': [yesOrNo, 'yes'],
  'latency-tracking-info-percentiles': [percentiles, '50 99 99.9'],
  'list-compress-depth': [integer(), '0'],
  logfile: [anyText, ''],
  loglevel: [oneOf('debug', 'verbose', 'notice', 'warning', 'nothing'), 'notice'],
  lookahead: [integer(1), '16'],
  masterauth: [anyText, ''],
  masteruser: [anyText, ''],
  'max-new-connections-per-cycle': [integer(1, 1000), '10'],
  'maxmemory-clients': [memoryOrPercent, '0'],
  'min-replicas-max-lag': [integer(), '10'],
  'min-replicas-to-write': [integer(), '0'],
  'no-appendfsync-on-rewrite': [yesOrNo, 'no'],
  'oom-score-adj': [oneOf('no', 'yes', 'relative', 'absolute'), 'no'],
  'oom-score-adj-values': [oomScores, '0 200 800'],
  pidfile: [anyText, ''],
  port: [port, '6379'],
  'propagation-error-behavior': [oneOf('ignore', 'panic', 'panic-on-replicas'), 'ignore'],
  'rdb-del-sync-files': [yesOrNo, 'no'],
  'rdb-save-incremental-fsync': [yesOrNo, 'yes'],
  rdbchecksum: [yesOrNo, 'yes'],
  'repl-backlog-size': [memory(1), '1mb'],
  'repl-backlog-ttl': [count, '3600'],
  'repl-disable-tcp-nodelay': [yesOrNo, 'no'],
  'repl-diskless-load': [oneOf('disabled', 'on-empty-db', 'swapdb', 'flushdb'), 'disabled'],
  'repl-diskless-sync': [yesOrNo, 'yes'],
  'repl-diskless-sync-delay': [integer(), '5'],
  'repl-diskless-sync-max-replicas': [integer(), '0'],
  'repl-ping-replica-period': [integer(1), '10'],
  'repl-timeout': [integer(1), '60'],
  'replica-announce-ip': [anyText, ''],
  'replica-announce-port': [port, '0'],
  'replica-announced': [yesOrNo, 'yes'],
  'replica-ignore-disk-write-errors': [yesOrNo, 'no'],
  'replica-ignore-maxmemory': [yesOrNo, 'yes'],
  'replica-lazy-flush': [yesOrNo, 'no'],
  'replica-priority': [integer(), '100'],
  'replica-read-only': [yesOrNo, 'yes'],
  'replica-serve-stale-data': [yesOrNo, 'yes'],
  replicaof: [unsupported('replication'), ''],
  'sanitize-dump-payload': [oneOf('no', 'yes', 'clients'), 'no'],
  save: [savePoints, ''],
  'shutdown-on-sigint': [shutdownFlags, 'default'],
  'shutdown-on-sigterm': [shutdownFlags, 'default'],
  'shutdown-timeout': [integer(), '10'],
  'stop-writes-on-bgsave-error': [yesOrNo, 'yes'],
  supervised: [oneOf('upstart', 'systemd', 'auto', 'no'), 'no'],
  'syslog-enabled': [yesOrNo, 'no'],
  'tcp-backlog': [integer(), '511'],
  'tcp-keepalive': [integer(), '300'],
  unixsocket: [anyText, ''],
};

/** Older names, with the parameter that each stands for. */
export const ALIASES: Readonly<Record<string, string>> = {
  'cluster-slave-no-failover': 'cluster-replica-no-failover',
  'cluster-slave-validity-factor': 'cluster-replica-validity-factor',
  'hash-max-ziplist-entries': 'hash-max-listpack-entries',
  'hash-max-ziplist-value': 'hash-max-listpack-value',
  'list-max-ziplist-size': 'list-max-listpack-size',
  'lua-time-limit': 'busy-reply-threshold',
  'min-slaves-max-lag': 'min-replicas-max-lag',
  'min-slaves-to-write': 'min-replicas-to-write',
  'repl-ping-slave-period': 'repl-ping-replica-period',
  'slave-announce-ip': 'replica-announce-ip',
  'slave-announce-port': 'replica-announce-port',
  'slave-ignore-maxmemory': 'replica-ignore-maxmemory',
  'slave-lazy-flush': 'replica-lazy-flush',
  'slave-priority': 'replica-priority',
  'slave-read-only': 'replica-read-only',
  'slave-serve-stale-data': 'replica-serve-stale-data',
  slaveof: 'replicaof',
  'zset-max-ziplist-entries': 'zset-max-listpack-entries',
  'zset-max-ziplist-value': 'zset-max-listpack-value',
};

/** These can be given only when the engine is made. */
export const IMMUTABLE: ReadonlySet<string> = new Set([
  'aclfile',
  'always-show-logo',
  'appenddirname',
  'appendfilename',
  'bind',
  'cluster-config-file',
  'cluster-enabled',
  'cluster-port',
  'daemonize',
  'databases',
  'enable-debug-command',
  'enable-module-command',
  'enable-protected-configs',
  'io-threads',
  'logfile',
  'pidfile',
  'port',
  'rdbchecksum',
  'replicaof',
  'supervised',
  'syslog-enabled',
  'tcp-backlog',
  'unixsocket',
]);

/** No client may ever say where a file goes. */
export const PROTECTED: ReadonlySet<string> = new Set(['dbfilename', 'dir']);

function indexByName(): ReadonlyMap<string, Parameter> {
  const byName = new Map<string, Parameter>();
  for (const [name, kind] of Object.entries(ACTIVE)) byName.set(name, { name, kind });
  for (const [name, [kind, inertDefault]] of Object.entries(INERT)) byName.set(name, { name, kind, inertDefault });
  for (const [alias, name] of Object.entries(ALIASES)) byName.set(alias, byName.get(name)!);
  return byName;
}

/** By name and by alias, in lower case. */
export const PARAMETERS = indexByName();
