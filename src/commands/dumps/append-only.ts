/**
 * The append-only file, or log: every write, in a form that can be run again. See docs/dumps.md.
 *
 *     write ─▶ effects ─▶ LogWriter ─▶ Appender ─▶ appendonly.aof.2.incr.aof
 *     all the data ─▶ rewrite ─▶ LogFiles ───────▶ appendonly.aof.2.base.rdb, and the manifest
 */
import { bytesFromText } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { CommandEncoder } from '../../persistence/aof/encoding.js';
import { AofError } from '../../persistence/aof/errors.js';
import { LogFiles } from '../../persistence/aof/files.js';
import { type AofFolder, MemoryFolder } from '../../persistence/aof/folder.js';
import { loadLog } from '../../persistence/aof/loading.js';
import { causeOf, LogWriter } from '../../persistence/aof/writer.js';
import { readHeader } from '../../rdb/file-header.js';
import { replicationOf } from '../../replication/replication.js';
import type { Effect } from '../../server/effects/effect.js';
import type { Server } from '../../server/server.js';
import { describeData, listenToEffects } from './effects.js';
import { checkFile, serialiseAll } from './whole-data.js';

/** How long after a failed rewrite none starts by itself. */
const REWRITE_BACKOFF = 60_000;

class Rewrites {
  count = 0;
  /** Since the last success. */
  failures = 0;
  /** On the engine's clock; -1 before the first. */
  lastSeconds = -1;
  notBefore = 0;
  isScheduled = false;
}

/** One server's log. Call its methods inside a command, a timer or `server.atomically`. */
export class AppendOnly {
  readonly writer: LogWriter;
  files: LogFiles;
  rewrites = new Rewrites();
  private readonly server: Server;
  /** Defined while the log is on. */
  private stopListening: (() => void) | undefined;

  constructor(server: Server) {
    this.server = server;
    this.files = new LogFiles(server, new MemoryFolder());
    this.writer = new LogWriter(server, () => this.tryRewrite());
    this.writer.synced.add(() => this.tellWaiters());
    server.afterwards.add('save-rules', () => this.catchUp());
    server.closing.add(() => this.turnOff());
  }

  get isOnDisk(): boolean {
    return !(this.files.folder instanceof MemoryFolder);
  }

  get size(): number {
    return this.files.closedSize + (this.writer.appender?.size ?? 0);
  }

  /** Leaves the present files, and is off until `load` or `begin`. */
  moveTo(folder: AofFolder): void {
    this.turnOff();
    this.files = new LogFiles(this.server, folder);
  }

  /**
   * Replaces all the data with the log's, and goes on from its end if `appendonly` is set. Returns false if there is no
   * log. If it throws, the files are as they were, and the data is incomplete.
   */
  load(emptyServer: () => void): boolean {
    const { server, files } = this;
    try {
      const found = files.find();
      if (found === undefined) return false;
      emptyServer();
      const loaded = loadLog(server, found, (input) => {
        readHeader(input);
        checkFile(server, input).commit();
      });
      const { appendonly } = server.settings;
      if (found.manifest) this.writer.switchTo(files.adopt(found.manifest, loaded, appendonly));
      else if (appendonly) this.replaceFiles();
      if (appendonly) this.listen();
      return true;
    } catch (error) {
      if (!(error instanceof AofError || 'code' in (error as Error))) throw error;
      throw new AofError(`Cannot load the append-only file in ${files.folder.place}: ${(error as Error).message}`);
    }
  }

  /** Starts a log from the present data, or throws. */
  begin(): void {
    this.replaceFiles();
    this.listen();
  }

  /** BGREWRITEAOF. Returns the cause if it fails, and the old files then stay in use. */
  tryRewrite(): string | undefined {
    const { server, rewrites, writer } = this;
    rewrites.isScheduled = false;
    try {
      this.replaceFiles();
    } catch (error) {
      rewrites.failures++;
      rewrites.notBefore = server.keyspace.now + REWRITE_BACKOFF;
      if (server.settings.appendonly && writer.appender === undefined) writer.fail(error);
      else server.log.emit('warning', bytesFromText(`Cannot rewrite the append-only file: ${causeOf(error)}`));
      return causeOf(error);
    }
    rewrites.count++;
    rewrites.failures = 0;
    rewrites.lastSeconds = Math.floor((server.timers.now() - server.keyspace.now) / 1000);
    server.log.emit('notice', 'The append-only file has been rewritten');
    return undefined;
  }

  /** Puts every write on the disk. */
  syncOrThrow(): void {
    this.sync();
    const { failure } = this.writer;
    if (failure !== undefined) throw new ReplyError(`ERR cannot write the append-only file: ${bytesFromText(failure)}`);
  }

  /** Ends the log as a power cut does. */
  crash(): void {
    this.writer.appender?.loseUnsynced();
    this.release();
    this.rewrites = new Rewrites();
  }

  private sync(): void {
    if (this.writer.appender) this.writer.trySync();
  }

  private turnOff(): void {
    this.sync();
    this.release();
  }

  private release(): void {
    this.stopListening?.();
    this.stopListening = undefined;
    this.writer.switchTo(undefined);
  }

  private listen(): void {
    this.stopListening ??= listenToEffects(this.server, { audience: 'log', hear: (step) => this.hear(step) });
  }

  /** Runs between commands, since a file must not start in the middle of a transaction. */
  private catchUp(): void {
    const { settings, isHalted, isClosed } = this.server;
    if (isHalted || isClosed) return;
    const isOn = this.stopListening !== undefined;
    if (isOn && !settings.appendonly) this.turnOff();
    if (this.rewrites.isScheduled || (settings.appendonly && (!isOn || this.hasOutgrownBase()))) this.tryRewrite();
    if (settings.appendonly) this.listen();
  }

  private hasOutgrownBase(): boolean {
    const { settings, keyspace } = this.server;
    const percentage = settings['auto-aof-rewrite-percentage'];
    const { size, files } = this;
    if (percentage === 0 || size <= settings['auto-aof-rewrite-min-size']) return false;
    return size * 100 >= files.baseSize * (100 + percentage) && keyspace.now >= this.rewrites.notBefore;
  }

  private hear(step: readonly Effect[]): void {
    // A transaction whose effects were all for the replicas.
    if (step.length === 2) return;
    const has = (name: string): boolean => step.some(({ argv }) => argv[0] === name);
    const isByNoCommand = this.server.currentClient === undefined;
    // A snapshot, a loaded file or a master has replaced all the data. As in Redis, the log starts again from that.
    if (isByNoCommand && has('FLUSHALL') && this.writer.appender && this.tryRewrite() === undefined) return;
    this.writer.add(step);
    // A test's fixture is where it starts from, not a write that it could lose.
    if (isByNoCommand && has('RESTORE')) this.sync();
  }

  private replaceFiles(): void {
    const { server, files } = this;
    const { appendonly, 'aof-use-rdb-preamble': isRdb, 'aof-timestamp-enabled': hasTime } = server.settings;
    const contents = isRdb
      ? serialiseAll(server, { [server.catalogue.release.dumpFormat.appendOnlyProperty]: 1 })
      : new CommandEncoder().encode(describeData(server), hasTime ? server.keyspace.now : undefined);
    this.writer.switchTo(files.rewrite(contents, isRdb ? 'rdb' : 'aof', appendonly));
  }

  /** WAITAOF may be waiting here, or on this server's master. */
  private tellWaiters(): void {
    const { server } = this;
    const replication = replicationOf(server);
    if (replication === undefined || server.isClosed || server.isHalted) return;
    replication.confirmations.release();
    // With `always`, the confirmations that a replica sends anyway are enough.
    if (replication.master?.isUp && server.currentClient === undefined) replication.master.connection!.confirm();
  }
}
