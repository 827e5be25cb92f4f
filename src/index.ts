export type { Client } from './api/client.js';
export type { AddNodeOptions, Cluster, ClusterOptions } from './api/cluster.js';
export type { ClusterNode } from './api/cluster-node.js';
export type { SlotMove } from './api/cluster-slot-move.js';
export type { ScanOptions } from './api/commands/keys.js';
export type { ScoredMember } from './api/commands/sorted-set-shapes.js';
export type { StreamEntry } from './api/commands/stream-replies.js';
export type { SetOptions } from './api/commands/strings.js';
export type { Fields } from './api/decode.js';
export { type Clock, createEngine, type Engine, type EngineOptions } from './api/engine.js';
export { createCluster, createReplicaSet } from './api/groups.js';
export { keySlot } from './api/key-slot.js';
export type { MonitoredCommand } from './api/monitoring.js';
export type { ReplicaSet } from './api/replica-set.js';
export type { ReplicaSetOptions } from './api/replica-set-options.js';
export type { StopOptions } from './api/restart.js';
export type { Message, PatternMessage } from './api/subscriber.js';
export type { Subscription } from './api/subscription.js';
export { type Transaction, TransactionError } from './api/transaction.js';
export { ReplyError } from './base/errors.js';
export type { Input, Key } from './base/inputs.js';
export type { Int64 } from './base/integers.js';
export type { ArrayElement, ArrayGrepOptions, ArrayInfo, ArrayPredicate } from './bundled/arrays/methods.js';
export type { BloomInfo, BloomInsertOptions, BloomReserveOptions } from './bundled/bloom/bloom/methods.js';
export type { CuckooInfo, CuckooInsertOptions, CuckooReserveOptions } from './bundled/bloom/cuckoo/methods.js';
export type { TDigestInfo, TDigestMergeOptions } from './bundled/bloom/t-digest/methods.js';
export type { JsonSetOptions } from './bundled/json/methods.js';
export type { JsonValue } from './bundled/json/plain.js';
export type { BundledModuleName } from './bundled/names.js';
export type {
  TsAlterOptions,
  TsCreateOptions,
  TsInfo,
  TsMrangeOptions,
  TsRangeOptions,
  TsSample,
  TsSeriesRange,
} from './bundled/time-series/methods.js';
export type {
  Vector,
  VectorAddOptions,
  VectorMatch,
  VectorSearchOptions,
  VectorSetInfo,
} from './bundled/vector-sets/methods.js';
export type { CommandContext } from './modules/context.js';
export { defineModule, defineType } from './modules/define.js';
export type { CommandDefinition, Module, ModuleDefinition } from './modules/definition.js';
export { type CommandResult, reply } from './modules/results.js';
export type { ProfileName } from './profiles/names.js';
export type { AnyReply } from './protocol/any-reply.js';
export { Dict } from './structures/dict.js';
export type { BucketArray, DictBuckets } from './structures/dict-buckets.js';
export type { DictOptions } from './structures/dict-options.js';
export type { DumpReader, DumpWriter, TypeDefinition } from './values/module/definition.js';
