import type { Bytes } from '../../base/bytes.js';
import type { ReplyError } from '../../base/errors.js';
import type { Client } from '../clients/client.js';
import type { Command } from '../declarations/command-table.js';

/**
 * Where a command comes from: a client's request, EXEC's queue, a script, a blocked client whose key is ready, a
 * module's command, or the stream from this server's master.
 */
export type Origin = 'client' | 'exec' | 'script' | 'woken' | 'module' | 'master';

/** A check that may refuse a command. A feature puts its gate up only once it could refuse something. */
export interface Gate {
  refuse(client: Client, command: Command, argv: readonly Bytes[], origin: Origin): ReplyError | undefined;
}

/** The gates that a command meets, by its origin. The order is Redis's: a client sees which error comes first. */
const ORDER = {
  client: [
    'login',
    'transaction',
    'permissions',
    'routing',
    'memory',
    'heap',
    'log',
    'writes',
    'readOnlyReplica',
    'subscriber',
    'staleReplica',
    'monitor',
    'testing',
  ],
  // The rest judged the transaction as a whole, when EXEC arrived.
  exec: ['permissions', 'testing'],
  script: [
    'noScript',
    'staleReplica',
    'permissions',
    'readOnlyScript',
    'readOnlyReplica',
    'log',
    'writes',
    'memory',
    'heap',
    'routing',
    'testing',
  ],
  // During the wait the user's rules may have changed, the slot begun to move, or memory run out.
  woken: ['permissions', 'routing', 'memory', 'heap', 'log', 'writes'],
  // The module's command has been admitted, and what it calls is its own affair, as in Redis.
  module: ['heap', 'routing'],
  // The master has accepted the command, so nothing may refuse it. This gate only evicts.
  master: ['memory'],
} as const satisfies Record<Origin, readonly string[]>;

export type GateName = (typeof ORDER)[Origin][number];

const ALL_OPEN: Record<Origin, readonly Gate[]> = {
  client: [],
  exec: [],
  script: [],
  woken: [],
  module: [],
  master: [],
};

/** One engine's gates. A new engine has none up. */
export class Gates {
  private readonly byName: Partial<Record<GateName, Gate>> = {};
  private byOrigin = ALL_OPEN;

  get(name: GateName): Gate | undefined {
    return this.byName[name];
  }

  /** Puts a gate up or, given undefined, takes it down. */
  set(name: GateName, gate: Gate | undefined): void {
    if (this.byName[name] === gate) return;
    this.byName[name] = gate;
    this.byOrigin = { ...ALL_OPEN };
    for (const origin of Object.keys(ORDER) as Origin[]) {
      this.byOrigin[origin] = ORDER[origin].flatMap((each) => this.byName[each] ?? []);
    }
  }

  /** The first gate's refusal, if any refuses. */
  refuse(client: Client, command: Command, argv: readonly Bytes[], origin: Origin): ReplyError | undefined {
    return this.byOrigin === ALL_OPEN ? undefined : firstRefusal(this.byOrigin[origin], client, command, argv, origin);
  }
}

function firstRefusal(
  gates: readonly Gate[],
  client: Client,
  command: Command,
  argv: readonly Bytes[],
  origin: Origin,
): ReplyError | undefined {
  for (let i = 0; i < gates.length; i++) {
    const refusal = gates[i].refuse(client, command, argv, origin);
    if (refusal !== undefined) return refusal;
  }
  return undefined;
}
