/**
 * The stream of effects: for every write, the commands that would repeat it. See docs/architecture.md.
 *
 *     SPOP s                 ─▶  SREM s b                 chance is settled
 *     INCR n  (n expired)    ─▶  MULTI, DEL n, INCR n, EXEC
 *     EXEC, EVAL, FCALL      ─▶  those of the commands inside
 *     GET k, or a failure    ─▶  nothing
 *     SET k v EX 60          ─▶  SET k v PXAT …           EXPIRE and HEXPIRE give PEXPIREAT and HPEXPIREAT
 *     XADD s MAXLEN ~ 9 *    ─▶  XADD with the id that was given, and the exact bound
 *     INCRBYFLOAT            ─▶  SET of the result        HINCRBYFLOAT gives HSETEX, and GEOADD gives ZADD
 *     BLPOP, BLMOVE, BZMPOP  ─▶  LPOP, LMOVE, ZPOPMIN
 *     XREADGROUP, XCLAIM     ─▶  an XCLAIM for each pending entry, then XGROUP SETID; so does XAUTOCLAIM
 *     a flush, PUBLISH       ─▶  itself, even with no change; PUBLISH goes only to replicas
 *     expiry, eviction       ─▶  DEL, or UNLINK if it was freed lazily; HDEL for a field
 *     a fixture, a slot move ─▶  RESTORE … REPLACE ABSTTL, or DEL, for each key
 *     a load, a restore      ─▶  FLUSHALL, FUNCTION FLUSH, then each library and each key
 *
 * This is Redis's `propagatePendingCommands`, with the part of its `call` that decides what to propagate.
 */

import type { Bytes } from '../../base/bytes.js';
import type { Database } from '../../keyspace/database.js';
import type { DatabaseEffects } from '../../keyspace/effects.js';
import type { Reply } from '../../protocol/reply.js';
import type { Wait } from '../blocking/wait.js';
import type { Client } from '../clients/client.js';
import type { Command } from '../declarations/command-table.js';
import type { Server } from '../server.js';
import { type Audience, type Effect, type EffectListener, EVERY_AUDIENCE, inTransaction } from './effect.js';
import { type DataWriter, Seeding } from './seeding.js';

/** The expired keys that these come across may be in any slot, and one transaction cannot span slots. */
const NEVER_WRAPPED = new Set(['scan', 'randomkey']);

/** A command that is running. EXEC, a script or a module's command has others inside it. */
interface Run {
  /** Who hears its effects, and those of the commands inside it. */
  audiences: readonly Audience[];
  /** The changes counted by the commands inside it. */
  innerChanges: number;
  hasGivenEffect: boolean;
}

/** An effect whose step is not over yet. */
interface Pending {
  readonly effect: Effect;
  readonly audiences: readonly Audience[];
  /** An expiry, which no command would repeat. */
  readonly isServersOwn: boolean;
}

function audiencesOf(command: Command, outer: Run | undefined): readonly Audience[] {
  const audiences = outer?.audiences ?? EVERY_AUDIENCE;
  return command.flags.has('pubsub') ? audiences.filter((audience) => audience !== 'log') : audiences;
}

/** It exists only while it has a listener, so an engine without one pays for no more than a test for undefined. */
export class EffectStream {
  private readonly server: Server;
  private readonly seeding: Seeding;
  private readonly stopWatching: (() => void)[];
  private listeners: readonly EffectListener[] = [];
  private pending: Pending[] = [];
  private running: Run | undefined = undefined;

  /** Starts the server's stream if need be. Returns the function that takes the listener off again. */
  static listen(server: Server, writer: DataWriter, listener: EffectListener): () => void {
    const stream = server.effects ?? new EffectStream(server, writer);
    // What was seeded before now is no news to this listener.
    stream.sendSeeding();
    stream.listeners = [...stream.listeners, listener];
    return () => stream.remove(listener);
  }

  private constructor(server: Server, writer: DataWriter) {
    const { keyspace } = server;
    this.server = server;
    this.seeding = new Seeding(keyspace, writer);
    server.effects = this;
    for (const db of keyspace.databases) db.effects = this.effectsOf(db);
    this.stopWatching = [
      keyspace.keyChanged.add((db, key, cause) => {
        if (this.running === undefined && cause === 'command') this.seeding.noteKey(db, key);
      }),
      keyspace.flushed.add(() => {
        if (this.running === undefined) this.seeding.noteAll();
      }),
      server.afterwards.add('seeding', () => this.sendSeeding()),
    ];
  }

  /** Runs a command's handler, and gathers its effects. They are sent when the outermost command ends. */
  record(client: Client, command: Command, argv: Bytes[]): Reply | Wait {
    const { keyspace } = this.server;
    const outer = this.running;
    if (outer === undefined) this.sendSeeding();
    const running: Run = { audiences: audiencesOf(command, outer), innerChanges: 0, hasGivenEffect: false };
    const { db } = client;
    const changesBefore = keyspace.changes;
    const firstEffect = this.pending.length;
    this.running = running;
    try {
      return command.run!(client, argv);
    } finally {
      const changes = keyspace.changes - changesBefore;
      if (changes > running.innerChanges && !running.hasGivenEffect) {
        // Repeating a command repeats those inside it too.
        for (const inner of this.pending.splice(firstEffect)) if (inner.isServersOwn) this.pending.push(inner);
        this.add(db, argv, running.audiences, false);
      }
      this.running = outer;
      if (outer !== undefined) outer.innerChanges += changes;
      else this.sendPending(!NEVER_WRAPPED.has(command.name));
    }
  }

  /** `redis.set_repl`: chooses who hears the rest of the running script. */
  chooseAudiences(audiences: readonly Audience[]): void {
    if (this.running !== undefined) this.running.audiences = audiences;
  }

  private effectsOf(db: Database): DatabaseEffects {
    return {
      instead: (...commands) => {
        // With no command running, listening has only just begun, and the write counts as seeding.
        if (this.running === undefined) return;
        this.running.hasGivenEffect = true;
        for (const argv of commands) this.add(db, argv, this.running.audiences, false);
      },
      also: (argv) => {
        this.add(db, argv, EVERY_AUDIENCE, true);
        if (this.running === undefined) this.sendPending(false);
      },
    };
  }

  private add(db: Database, argv: readonly Bytes[], audiences: readonly Audience[], isServersOwn: boolean): void {
    if (!this.listeners.some(({ audience }) => audiences.includes(audience))) return;
    for (const worded of this.server.catalogue.release.wordEffect?.(argv, db) ?? [argv]) {
      this.pending.push({ effect: { db: db.index, argv: worded }, audiences, isServersOwn });
    }
  }

  private sendSeeding(): void {
    if (this.seeding.isEmpty) return;
    const effects = this.seeding.take();
    for (const listener of this.listeners) listener.hear(effects.length > 1 ? inTransaction(effects) : effects);
  }

  private sendPending(mayWrap: boolean): void {
    const pending = this.pending;
    if (pending.length === 0) return;
    this.pending = [];
    for (const listener of this.listeners) {
      const effects = pending
        .filter(({ audiences }) => audiences.includes(listener.audience))
        .map(({ effect }) => effect);
      // As in Redis, effects that are only for another audience count too.
      if (mayWrap && pending.length > 1) listener.hear(inTransaction(effects));
      else for (const effect of effects) listener.hear([effect]);
    }
  }

  private remove(listener: EffectListener): void {
    if (!this.listeners.includes(listener)) return;
    this.listeners = this.listeners.filter((other) => other !== listener);
    if (this.listeners.length > 0) return;
    for (const stop of this.stopWatching) stop();
    for (const db of this.server.keyspace.databases) db.effects = undefined;
    this.server.effects = undefined;
  }
}
