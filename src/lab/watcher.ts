import type { Bytes } from '../base/bytes.js';
import { slotOf } from '../base/slots.js';
import { type Member, memberOf } from '../cluster/member.js';
import type { Verdict } from '../cluster/verdicts.js';
import type { Database } from '../keyspace/database.js';
import type { KeyspaceSignal, TraceSignal } from '../keyspace/signals.js';
import { type Client, DEFAULT_USER } from '../server/clients/client.js';
import type { Command } from '../server/declarations/command-table.js';
import type { Origin } from '../server/dispatch/gates.js';
import { redacted } from '../server/observing/redaction.js';
import type { Server } from '../server/server.js';
import { NO_ENTRY } from '../structures/entry-store.js';
import type { DictSignal } from '../structures/probe.js';
import { Collection } from '../values/collection.js';
import { HashValue } from '../values/hash/hash.js';
import type { AnyDict } from './chains.js';
import type { Place, TraceEvent } from './events.js';
import { keyspaceEvent, routingEvent } from './keyspace-events.js';
import { commandLabel, label } from './labels.js';
import { ReplicationWatcher } from './replication-watcher.js';
import { ScanTracker } from './scan-tracker.js';
import type { StepLog } from './step-log.js';
import { TableWatcher } from './table-watcher.js';
import { type StoredValue, ValueWatcher } from './value-watcher.js';
import { deadlinesView, lazyFreeView } from './views/background.js';
import { evictionView } from './views/eviction.js';
import { marksOf } from './views/marks.js';
import { slotsView } from './views/slots.js';
import { dictView } from './views/tables.js';
import type { KeyNote, ScanView, View } from './views/types.js';
import { entryNameOf } from './views/values.js';

const DATABASES_SHOWN = 16;

/** A database's keys or, with `key`, the table inside that key's value. */
interface TableAddress {
  db: Database;
  key?: Bytes;
}

function tableIn(value: unknown): AnyDict | undefined {
  return value instanceof Collection ? value.table : undefined;
}

/** Listens to one engine and writes its steps to a log. It only looks: it never rehashes, expires or draws a number. */
export class Watcher {
  readonly server: Server;
  readonly scans = new ScanTracker();
  private readonly tables = new TableWatcher((make) => this.report(make), this.scans);
  private readonly values = new ValueWatcher((about, make) => this.reportInside(about, make));
  private readonly replication: ReplicationWatcher;
  private readonly log: StepLog;
  private readonly member: Member | undefined;
  private readonly unhook: ((() => void) | undefined)[];
  /** A view shows this database and, in a cluster, the table of this key's slot. */
  private db: Database;
  private key: Bytes = '';
  private client: Client | undefined;
  /** The value that was looked up last, and whether the steps have gone on into its table. */
  private value: unknown;
  private isInsideValue = false;
  private lastPlaces: Place[] = [];
  private lastScanned: TableAddress | undefined;

  constructor(server: Server, log: StepLog) {
    const keyspace = server.keyspace;
    if (keyspace.trace) throw new Error('This engine is already being traced; stop that trace first');
    this.server = server;
    this.log = log;
    this.member = memberOf(server);
    this.db = keyspace.databases[0];
    this.replication = new ReplicationWatcher(server, (make) => this.report(make));
    keyspace.trace = (signal) => this.onSignal(signal);
    const probe = keyspace.dicts.attachProbe();
    probe.listener = (signal) => this.onDictSignal(signal);
    probe.skiplistListener = (signal) => this.values.onSkiplistSignal(signal);
    this.unhook = [
      server.commandStarting.add((client, command, argv, origin) => {
        // What a replica says to its master touches no data.
        const isFromReplica = client.isServer && client.replicationRole !== 'master';
        if (origin !== 'woken' && !isFromReplica) this.onCommand(client, command, argv, origin);
      }),
      this.member?.routing.routed.add((client, _, [key], verdict) => this.onRouted(client, key, verdict)),
    ];
  }

  stop(): void {
    this.server.keyspace.trace = undefined;
    const probe = this.server.keyspace.dicts.attachProbe();
    probe.listener = undefined;
    probe.skiplistListener = undefined;
    this.replication.stop();
    for (const unhook of this.unhook) unhook?.();
  }

  /** Turns the view to a database's keys. */
  lookAt(db: Database): void {
    this.db = db;
    this.isInsideValue = false;
  }

  /** Turns the view to where a client is, unless it is there already, perhaps inside a value. */
  follow(client: Client): void {
    this.client = client;
    this.scans.client = client.id;
    if (client.db !== this.db) this.lookAt(client.db);
  }

  view(event?: TraceEvent): View {
    return this.uncounted(() => {
      const { server, db } = this;
      const dict = this.isInsideValue ? this.valueTable : db.contents.keys.existingTableFor(this.key);
      const scans = this.scans.shown(this.isInsideValue ? dict : db.contents.keys);
      const noteOn = (key: Bytes): KeyNote | undefined =>
        this.isDead(key) ? 'dead' : scans.map((scan) => scan.noteOn(key)).find(Boolean);
      const marked = marksOf(event);
      if (marked.places.length > 0) this.lastPlaces = marked.places;
      return {
        elapsed: server.keyspace.now - server.startedAt,
        db: db.index,
        keyCount: db.size,
        databases: server.keyspace.databases
          .filter(({ size }) => size > 0)
          .slice(0, DATABASES_SHOWN)
          .map(({ index, size }) => ({ db: index, keyCount: size })),
        user: label(this.client?.userName ?? DEFAULT_USER),
        usedBytes: server.keyspace.usedBytes,
        isBackgroundHeld: server.background.isHeld,
        dict: {
          ...dictView(dict, this.lastPlaces, noteOn),
          insideKey: this.isInsideValue ? label(this.key) : undefined,
          entryName: this.isInsideValue ? entryNameOf(this.value) : undefined,
          slot: db.contents.keys.slotCount > 1 ? slotOf(this.key) : undefined,
        },
        marked,
        scans: scans.length > 0 ? scans.map((scan) => scan.view()) : this.scansElsewhere(),
        deadlines: deadlinesView(db),
        lazyFree: lazyFreeView(server.keyspace.lazyFree),
        eviction: evictionView(server.keyspace),
        slots: this.member && slotsView(this.member),
        ...this.values.views(db),
        replication: this.replication.view(db.index),
      };
    });
  }

  private get valueTable(): AnyDict | undefined {
    return tableIn(this.value);
  }

  /** `name` is of an entry in the table that is shown: a key, or a field of a hash. */
  private isDead(name: Bytes): boolean {
    const { now } = this.server.keyspace;
    if (!this.isInsideValue) return this.db.contents.isDead(name, now);
    return this.value instanceof HashValue && this.value.isDead(name, now);
  }

  /** A scan goes on while other commands turn the view to other tables. */
  private scansElsewhere(): ScanView[] {
    if (this.lastScanned === undefined) return [];
    const { db, key } = this.lastScanned;
    const scanned = key === undefined ? db.contents.keys : tableIn(db.contents.peek(key));
    const elsewhere = { db: db.index, insideKey: key && label(key) };
    const entryName = key === undefined ? undefined : entryNameOf(db.contents.peek(key));
    return this.scans.shown(scanned).map((scan) => ({ ...scan.view(), elsewhere, entryName }));
  }

  private report(make: () => TraceEvent): void {
    if (this.replication.isLoading || !this.log.admit()) return;
    const event = this.uncounted(make);
    this.log.add(event, this.view(event));
  }

  /** Turns the view to a value, and into its table if it has one. */
  private reportInside({ db, key, value }: StoredValue, make: () => TraceEvent): void {
    this.db = db;
    this.key = key;
    this.value = value;
    this.isInsideValue = value.table !== undefined;
    this.report(make);
  }

  /** The lab's own lookups are not the engine's work. */
  private uncounted<R>(look: () => R): R {
    return this.server.keyspace.dicts.unobserved(look);
  }

  private onCommand(client: Client, { name }: Command, argv: Bytes[], origin: Origin): void {
    this.follow(client);
    this.lookAt(client.db);
    this.tables.commandStarted();
    this.values.commandStarted();
    this.scans.commandStarted(name === 'scan' ? { keys: client.db.contents.keys, cursor: Number(argv[1]) } : undefined);
    if (origin === 'master') this.replication.arrived(argv);
    else this.report(() => ({ kind: 'command-started', line: commandLabel(redacted(argv, client.server.commands)) }));
  }

  private onRouted(client: Client, key: Bytes, verdict: Verdict): void {
    this.lookAt(client.db);
    this.key = key;
    this.report(() => routingEvent(key, verdict));
  }

  private onSignal(signal: TraceSignal): void {
    switch (signal.kind) {
      case 'conversion-begun':
      case 'conversion-finished':
      case 'field-deadline-changed':
        this.values.onValueSignal(signal);
        break;
      case 'field-found-dead':
      case 'field-expired':
      case 'fields-due':
        this.values.onFieldSignal(signal);
        break;
      case 'stream-extended':
      case 'role-changed':
      case 'resynced':
        this.replication.observe(signal);
        break;
      default:
        this.onKeyspaceSignal(signal);
    }
  }

  private onKeyspaceSignal(signal: KeyspaceSignal): void {
    if ('db' in signal) this.lookAt(signal.db);
    if ('db' in signal && 'key' in signal) this.key = signal.key;
    if (signal.kind === 'page-ended') this.scans.pageEnded(signal.cursor);
    this.report(() => keyspaceEvent(this.server.keyspace, signal));
    if (signal.kind === 'victim-chosen' || signal.kind === 'key-found-dead') {
      this.tables.alreadyFound(signal.db.contents.keys.tableFor(signal.key), signal.key);
    }
  }

  /** Tables of deadlines, and those that the server keeps for itself, have no steps of their own. */
  private onDictSignal(signal: DictSignal): void {
    if (this.values.isConverting) return;
    const { dict } = signal;
    const db = dict.totals && this.server.keyspace.databases.find(({ contents }) => contents.keys === dict.totals);
    if (db) this.enterKeyTable(db, signal);
    else if (dict === this.valueTable) this.isInsideValue = true;
    else return;
    if (signal.kind === 'bucket-visited') this.lastScanned = { db: this.db, key: db ? undefined : this.key };
    this.tables.observe(signal);
  }

  private enterKeyTable(db: Database, signal: DictSignal): void {
    const { dict } = signal;
    this.lookAt(db);
    if ('entry' in signal && signal.entry !== NO_ENTRY && signal.kind !== 'entry-moved') {
      this.key = dict.store.key(signal.entry);
      this.value = dict.store.value(signal.entry);
      this.values.met(db, this.key, this.value);
    } else if ('key' in signal) {
      this.key = signal.key;
      this.value = undefined;
    } else if (dict.size > 0 && db.contents.keys.existingTableFor(this.key) !== dict) {
      this.key = dict.store.key(1);
    }
  }
}
