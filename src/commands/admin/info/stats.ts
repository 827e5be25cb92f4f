import { host } from '../../../base/host.js';
import { DenialLog } from '../../../server/acl/denial-log.js';
import type { Client } from '../../../server/clients/client.js';
import { MemoryLimit } from '../../../server/limits/memory-limit.js';
import { PubSub } from '../../../server/messages/pubsub.js';
import { Tracking } from '../../../server/messages/tracking.js';
import { Exchanges } from '../../../server/network/exchanges.js';
import { ScriptCache } from '../../scripting/script-cache.js';
import { type InfoFields, twoDecimals, zeros } from './fields.js';

export function statsSection({ server }: Client): InfoFields {
  const eventLoop = host()?.eventLoop();
  const { stats } = server;
  const keys = server.keyspace.stats;
  const pubSub = server.used(PubSub);
  const tracking = server.used(Tracking);
  const denials = server.used(DenialLog)?.totals;
  const msOverLimit = server.used(MemoryLimit)?.msOverLimit ?? 0;
  const { now } = server.keyspace;
  let trackedItems = 0;
  tracking?.readers.forEach((readers) => {
    trackedItems += readers.size;
  });
  return {
    total_connections_received: stats.connectionsReceived,
    total_commands_processed: stats.commandsProcessed,
    instantaneous_ops_per_sec: Math.floor(stats.rates.perSecond('commandsProcessed', now)),
    total_net_input_bytes: stats.inputBytes,
    total_net_output_bytes: stats.outputBytes,
    total_net_repl_input_bytes: stats.replicationInputBytes,
    total_net_repl_output_bytes: stats.replicationOutputBytes,
    instantaneous_input_kbps: twoDecimals(stats.rates.perSecond('inputBytes', now), 1024),
    instantaneous_output_kbps: twoDecimals(stats.rates.perSecond('outputBytes', now), 1024),
    instantaneous_input_repl_kbps: twoDecimals(stats.rates.perSecond('replicationInputBytes', now), 1024),
    instantaneous_output_repl_kbps: twoDecimals(stats.rates.perSecond('replicationOutputBytes', now), 1024),
    rejected_connections: stats.connectionsRejected,
    sync_full: stats.fullSyncs,
    sync_partial_ok: stats.partialSyncs,
    sync_partial_err: stats.partialSyncsRefused,
    expired_subkeys: keys.expiredFields,
    expired_subkeys_active: keys.expiredFieldsActive,
    expired_keys: keys.expiredKeys,
    expired_keys_active: keys.expiredKeysActive,
    expired_stale_perc: (keys.staleShare * 100).toFixed(2),
    expired_time_cap_reached_count: keys.expiryCyclesCutShort,
    expire_cycle_cpu_milliseconds: Math.floor(stats.expiryMs),
    evicted_keys: keys.evictedKeys,
    evicted_clients: 0,
    evicted_scripts: server.used(ScriptCache)?.evictions ?? 0,
    total_eviction_exceeded_time: stats.overLimitMs + msOverLimit,
    current_eviction_exceeded_time: msOverLimit,
    keyspace_hits: keys.hits,
    keyspace_misses: keys.misses,
    pubsub_channels: pubSub?.channels.byName.size ?? 0,
    pubsub_patterns: pubSub?.patterns.byName.size ?? 0,
    pubsubshard_channels: pubSub?.shardChannels.byName.size ?? 0,
    ...zeros(`latest_fork_usec total_forks`),
    migrate_cached_sockets: server.used(Exchanges)?.count ?? 0,
    ...zeros(`slave_expires_tracked_keys active_defrag_hits
      active_defrag_misses active_defrag_key_hits active_defrag_key_misses total_active_defrag_time
      current_active_defrag_time`),
    tracking_total_keys: tracking?.readers.size ?? 0,
    tracking_total_items: trackedItems,
    tracking_total_prefixes: tracking?.broadcasts.size ?? 0,
    unexpected_error_replies: stats.unexpectedErrors,
    total_error_replies: stats.errorReplies,
    dump_payload_sanitizations: 0,
    total_reads_processed: stats.reads,
    total_writes_processed: stats.writes,
    ...zeros(`io_threaded_reads_processed io_threaded_writes_processed io_threaded_total_prefetch_batches
      io_threaded_total_prefetch_entries`),
    client_query_buffer_limit_disconnections: stats.queryBufferDisconnections,
    client_output_buffer_limit_disconnections: stats.outputBufferDisconnections,
    ...zeros('reply_buffer_shrinks reply_buffer_expands'),
    eventloop_cycles: eventLoop?.cycles,
    eventloop_duration_sum: eventLoop?.activeMicros,
    eventloop_duration_cmd_sum: Math.round(stats.commands.reduce((sum, totals) => sum + (totals?.micros ?? 0), 0)),
    total_client_processing_events: stats.pipelines,
    avg_pipeline_length_sum: stats.pipelinedCommands,
    avg_pipeline_length_cnt: stats.pipelines,
    avg_pipeline_length: twoDecimals(stats.pipelinedCommands, stats.pipelines),
    slowlog_commands_count: stats.slow.count,
    slowlog_commands_time_ms_max: twoDecimals(stats.slow.longestMicros, 1000),
    slowlog_commands_time_ms_sum: twoDecimals(stats.slow.micros, 1000),
    acl_access_denied_auth: denials?.auth ?? 0,
    acl_access_denied_cmd: denials?.command ?? 0,
    acl_access_denied_key: denials?.key ?? 0,
    acl_access_denied_channel: denials?.channel ?? 0,
    acl_access_denied_tls_cert: denials?.['tls-cert'] ?? 0,
  };
}
