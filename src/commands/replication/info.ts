import { History } from '../../replication/history.js';
import type { MasterLink } from '../../replication/master-link.js';
import { type Replication, replicationOf } from '../../replication/replication.js';
import type { Client } from '../../server/clients/client.js';
import { secondsSince } from '../../server/clients/client-description.js';
import { identifier } from '../admin/info/fields.js';

type Fields = Record<string, string | number>;

function transferFields({ connection }: MasterLink): Fields {
  const { fileLength, fileBytes } = connection!.reader;
  return {
    master_sync_total_bytes: fileLength,
    master_sync_read_bytes: fileBytes,
    master_sync_left_bytes: fileLength - fileBytes,
    master_sync_perc: (fileLength > 0 ? (fileBytes / fileLength) * 100 : 0).toFixed(2),
    master_sync_last_io_seconds_ago: connection!.silence!.seconds,
  };
}

function masterFields({ server, history, syncAttempts }: Replication, master: MasterLink): Fields {
  const { settings } = server;
  const age = master.changedAt === undefined ? -1 : secondsSince(server, master.changedAt);
  return {
    master_host: master.address.host,
    master_port: master.address.port,
    master_link_status: master.isUp ? 'up' : 'down',
    master_last_io_seconds_ago: master.isUp ? master.connection!.silence!.seconds : -1,
    master_sync_in_progress: Number(master.state === 'sync'),
    slave_read_repl_offset: history.offset,
    slave_repl_offset: history.offset,
    replica_full_sync_buffer_size: 0,
    replica_full_sync_buffer_peak: 0,
    master_current_sync_attempts: master.attempts,
    master_total_sync_attempts: syncAttempts,
    ...(master.state === 'sync' && transferFields(master)),
    ...(master.isUp
      ? { master_link_up_since_seconds: age, master_client_io_thread: 0 }
      : { master_link_down_since_seconds: age }),
    slave_priority: settings['replica-priority'],
    slave_read_only: Number(settings['replica-read-only']),
    replica_announced: Number(settings['replica-announced']),
  };
}

/** INFO's section. Real Sentinels and many clients read it, so the names and their order are Redis's. */
export function replicationSection({ server }: Client): Fields {
  // Clients send INFO as they connect, which must not start replication.
  const replication = replicationOf(server);
  const { master, replicas, failover, history = new History(identifier(server, 'replication')) } = replication ?? {};
  const { settings } = server;
  const lines =
    replicas?.all.map((replica, i) => [
      `slave${i}`,
      `ip=${replica.host},port=${replica.port},state=online,offset=${replica.offset},lag=${replicas.lagOf(replica)},io-thread=0`,
    ]) ?? [];
  const countsGoodReplicas = settings['min-replicas-to-write'] > 0 && settings['min-replicas-max-lag'] > 0;
  return {
    role: master ? 'slave' : 'master',
    ...(master && masterFields(replication!, master)),
    connected_slaves: lines.length,
    ...(countsGoodReplicas && { min_slaves_good_slaves: replicas?.goodCount ?? 0 }),
    ...Object.fromEntries(lines),
    master_failover_state: failover?.state ?? 'no-failover',
    master_replid: history.id,
    master_replid2: history.formerId,
    master_repl_offset: history.offset,
    second_repl_offset: history.forkOffset,
    repl_backlog_active: Number(history.backlog !== undefined),
    repl_backlog_size: server.config.get('repl-backlog-size')!,
    repl_backlog_first_byte_offset: history.firstKeptOffset,
    repl_backlog_histlen: history.backlog?.length ?? 0,
  };
}
