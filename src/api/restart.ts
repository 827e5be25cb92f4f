/**
 * The end of a server's process, and the start of the next. See docs/dumps.md.
 *
 * One `Server` object plays both, so that its listeners, links and testing tools stay attached. `halt` makes it forget
 * what a process holds in memory, and `boot` reads back what was on its disk.
 */
import { ReplyError } from '../base/errors.js';
import { checkOptions } from '../base/inputs.js';
import { memberOf } from '../cluster/member.js';
import { AppendOnly } from '../commands/dumps/append-only.js';
import { saveOrThrow } from '../commands/dumps/saving.js';
import { emptyServer, loadAtStart } from '../commands/dumps/start-up.js';
import { ScriptCache } from '../commands/scripting/script-cache.js';
import { KeyspaceStats } from '../keyspace/keyspace.js';
import { replicationOf } from '../replication/replication.js';
import { DenialLog } from '../server/acl/denial-log.js';
import { WriteBan } from '../server/limits/write-ban.js';
import { HotKeys } from '../server/observing/hot-keys.js';
import { LatencyMonitor } from '../server/observing/latency-monitor.js';
import { MemoryPeak } from '../server/observing/memory-peak.js';
import { SlowLog } from '../server/observing/slow-log.js';
import { ServerStats } from '../server/observing/stats.js';
import type { Server } from '../server/server.js';
import { LastSave } from '../server/storage/last-save.js';

export interface StopOptions {
  /**
   * True stops as SHUTDOWN does: it first saves if there are `save` rules, and syncs the append-only file. By default
   * the machine loses power, and with it whatever was not yet on disk.
   */
  graceful?: boolean;
}

/** @internal */
export function checkStopOptions(options: StopOptions): void {
  checkOptions(options, ['graceful']);
  if (typeof (options.graceful ?? false) !== 'boolean') throw new TypeError('graceful must be true or false');
}

/** @internal */
export function stopServer(server: Server, options: StopOptions = {}): void {
  checkStopOptions(options);
  checkOpen(server);
  if (server.isHalted) return;
  // One step, since a client that hears of its end may dial again at once.
  server.atomically(() => {
    if (options.graceful && server.settings.save !== '') saveOrThrow(server);
    if (options.graceful) server.used(AppendOnly)?.syncOrThrow();
    halt(server);
  });
}

/** @internal If what is on disk cannot be loaded, this throws and the server stays stopped. */
export function startServer(server: Server): void {
  checkOpen(server);
  if (server.isHalted) server.atomically(() => boot(server));
  setDown(server, false);
}

/** @internal A stopped process holds no data. What is read from it would be empty, and what is put in it lost. */
export function checkNotHalted(servers: readonly Server[]): void {
  if (servers.some(({ isHalted }) => isHalted)) throw new Error('The engine is stopped; start it first');
}

function checkOpen(server: Server): void {
  if (server.isClosed) throw new Error('The engine is closed');
}

function setDown(server: Server, isDown: boolean): void {
  const member = memberOf(server);
  if (member) member.topology.setDown(member, isDown);
  else server.setStopped(isDown);
}

function halt(server: Server): void {
  server.isHalted = true;
  server.used(AppendOnly)?.crash();
  replicationOf(server)?.forgetStream();
  setDown(server, true);
  server.pause?.end();
  server.use(LastSave).reset();
  forgetData(server);
  const scripts = server.used(ScriptCache);
  scripts?.flush();
  if (scripts) scripts.evictions = 0;
  for (const service of [DenialLog, HotKeys, LatencyMonitor, MemoryPeak, SlowLog]) server.forget(service);
}

function forgetData(server: Server): void {
  const { keyspace } = server;
  emptyServer(server);
  keyspace.lazyFree.drain(Number.POSITIVE_INFINITY);
  keyspace.evictionPool.length = 0;
  server.use(LastSave).changes = keyspace.changes;
}

function boot(server: Server): void {
  const { keyspace } = server;
  // Each process seeds its hash function anew. That is why a cursor means nothing after a restart.
  keyspace.dicts.hashSeed = keyspace.dicts.random.uint32() | 0;
  for (const db of keyspace.databases) db.contents = keyspace.emptyContents();
  try {
    loadAtStart(server);
  } catch (error) {
    forgetData(server);
    throw error instanceof ReplyError ? new Error(error.message.replace(/^ERR c/, 'C')) : error;
  }
  server.isHalted = false;
  server.restarts++;
  server.startedAt = keyspace.now;
  server.stats = new ServerStats();
  keyspace.stats = new KeyspaceStats();
  server.use(LastSave).reset();
  server.use(WriteBan).update();
}
