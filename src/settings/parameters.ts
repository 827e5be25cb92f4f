// The parameters of Redis that the code reads all the time. The type of each in `Settings` follows from its line here.
import { INT32_MIN, INT64_MAX, UINT64_MAX } from '../base/integers.js';
import {
  eventLetters,
  hostName,
  outputLimits,
  savePoints,
  sliceSize,
  sparseLeastConflict,
  sparseMostConflict,
  tickRate,
} from './compound-kinds.js';
import { anyText, integer, type Kind, memory, oneOf, yesOrNo } from './kinds.js';

export interface Traits {
  /** Why CONFIG SET refuses it: it is fixed once the engine is made, or it says where a file goes. */
  readonly lock?: 'immutable' | 'protected';
  /** An older name. */
  readonly alias?: string;
  /** Why CONFIG SET refuses a value, given the other parameters as the same command has left them so far. */
  readonly conflict?: (current: (name: string) => number) => string | undefined;
}

/** By name. A default is written as in `redis.conf`. */
export type Declarations = Readonly<Record<string, readonly [kind: Kind, defaultText: string, traits?: Traits]>>;

const MEGABYTE = 1024 * 1024;
/** Each database is made at the start, so a mistyped number must not exhaust the heap. */
const MOST_DATABASES = 65_536;

export const EVICTION_POLICIES = [
  'volatile-lru',
  'volatile-lfu',
  'volatile-random',
  'volatile-ttl',
  'volatile-lrm',
  'allkeys-lru',
  'allkeys-lfu',
  'allkeys-random',
  'allkeys-lrm',
  'noeviction',
] as const;

export const count = integer(0, INT64_MAX);
export const port = integer(0, 65_535);
export const permission = oneOf('no', 'yes', 'local');

/** Parameters that the code reads from `settings`. */
export const ACTIVE = {
  'acl-pubsub-default': [oneOf('allchannels', 'resetchannels'), 'resetchannels'],
  'acllog-max-len': [count, '128'],
  'active-expire-effort': [integer(1, 10), '1'],
  'array-slice-size': [sliceSize, '4096'],
  'array-sparse-kmax': [integer(0, 256), '10', { conflict: sparseMostConflict }],
  'array-sparse-kmin': [integer(0, 256), '5', { conflict: sparseLeastConflict }],
  activerehashing: [yesOrNo, 'yes'],
  'aof-load-corrupt-tail-max-size': [count, '0'],
  'aof-load-truncated': [yesOrNo, 'yes'],
  'aof-timestamp-enabled': [yesOrNo, 'no'],
  'aof-use-rdb-preamble': [yesOrNo, 'yes'],
  appendfsync: [oneOf('everysec', 'always', 'no'), 'everysec'],
  appendonly: [yesOrNo, 'no'],
  'auto-aof-rewrite-min-size': [memory(), '64mb'],
  'auto-aof-rewrite-percentage': [integer(), '100'],
  'client-output-buffer-limit': [outputLimits, 'normal 0 0 0 slave 256mb 64mb 60 pubsub 32mb 8mb 60'],
  'client-query-buffer-limit': [memory(MEGABYTE), '1gb'],
  'cluster-allow-pubsubshard-when-down': [yesOrNo, 'yes'],
  'cluster-allow-reads-when-down': [yesOrNo, 'no'],
  'cluster-announce-hostname': [hostName, ''],
  'cluster-announce-ip': [anyText, ''],
  'cluster-announce-port': [port, '0'],
  'cluster-enabled': [yesOrNo, 'no', { lock: 'immutable' }],
  'cluster-preferred-endpoint-type': [oneOf('ip', 'hostname', 'unknown-endpoint'), 'ip'],
  'cluster-require-full-coverage': [yesOrNo, 'yes'],
  databases: [integer(1, MOST_DATABASES), '16', { lock: 'immutable' }],
  'enable-debug-command': [permission, 'local', { lock: 'immutable' }],
  'hash-max-listpack-entries': [count, '512', { alias: 'hash-max-ziplist-entries' }],
  'hash-max-listpack-value': [memory(), '64', { alias: 'hash-max-ziplist-value' }],
  'hll-sparse-max-bytes': [memory(), '3000'],
  hz: [tickRate, '10'],
  'latency-monitor-threshold': [count, '0'],
  'latency-tracking': [yesOrNo, 'yes'],
  'lazyfree-lazy-eviction': [yesOrNo, 'no'],
  'lazyfree-lazy-expire': [yesOrNo, 'no'],
  'lazyfree-lazy-server-del': [yesOrNo, 'no'],
  'lazyfree-lazy-user-del': [yesOrNo, 'no'],
  'lazyfree-lazy-user-flush': [yesOrNo, 'no'],
  'lfu-decay-time': [integer(), '1'],
  'lfu-log-factor': [integer(), '10'],
  'list-max-listpack-size': [integer(INT32_MIN), '-2', { alias: 'list-max-ziplist-size' }],
  maxclients: [integer(1, 2 ** 32 - 1), '10000'],
  maxmemory: [memory(0, UINT64_MAX), '0'],
  'maxmemory-eviction-tenacity': [integer(0, 100), '10'],
  'maxmemory-policy': [oneOf(...EVICTION_POLICIES), 'noeviction'],
  'maxmemory-samples': [integer(1, 64), '5'],
  'min-replicas-max-lag': [integer(), '10', { alias: 'min-slaves-max-lag' }],
  'min-replicas-to-write': [integer(), '0', { alias: 'min-slaves-to-write' }],
  'notify-keyspace-events': [eventLetters, ''],
  'protected-mode': [yesOrNo, 'yes'],
  'proto-max-bulk-len': [memory(MEGABYTE), '512mb'],
  rdbcompression: [yesOrNo, 'yes'],
  'repl-backlog-size': [memory(1), '1mb'],
  'repl-backlog-ttl': [count, '3600'],
  'repl-ping-replica-period': [integer(1), '10', { alias: 'repl-ping-slave-period' }],
  'repl-timeout': [integer(1), '60'],
  'replica-announced': [yesOrNo, 'yes'],
  'replica-ignore-maxmemory': [yesOrNo, 'yes', { alias: 'slave-ignore-maxmemory' }],
  'replica-priority': [integer(), '100', { alias: 'slave-priority' }],
  'replica-read-only': [yesOrNo, 'yes', { alias: 'slave-read-only' }],
  'replica-serve-stale-data': [yesOrNo, 'yes', { alias: 'slave-serve-stale-data' }],
  requirepass: [anyText, ''],
  save: [savePoints, ''],
  'set-max-intset-entries': [count, '512'],
  'set-max-listpack-entries': [count, '128'],
  'set-max-listpack-value': [count, '64'],
  'slowlog-entry-max-argc': [integer(2), '32'],
  'slowlog-entry-max-string-len': [integer(1, INT64_MAX), '128'],
  'slowlog-log-slower-than': [integer(-1, INT64_MAX), '10000'],
  'slowlog-max-len': [count, '128'],
  'stop-writes-on-bgsave-error': [yesOrNo, 'yes'],
  'stream-idmp-duration': [integer(1, 86_400), '100'],
  'stream-idmp-maxsize': [integer(1, 10_000), '100'],
  'stream-node-max-bytes': [memory(), '4096'],
  'stream-node-max-entries': [count, '100'],
  timeout: [integer(), '0'],
  'tracking-table-max-keys': [count, '1000000'],
  'zset-max-listpack-entries': [count, '128', { alias: 'zset-max-ziplist-entries' }],
  'zset-max-listpack-value': [memory(), '64', { alias: 'zset-max-ziplist-value' }],
} satisfies Declarations;
