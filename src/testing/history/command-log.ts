import Denque from 'denque';
import type { Bytes } from '../../base/bytes.js';
import type { Client } from '../../server/client.js';
import { Interception } from '../../server/interception.js';
import { redacted } from '../../server/redaction.js';
import type { Server } from '../../server/server.js';
import { abridged } from '../../server/slow-log.js';
import { writeText } from '../fixtures/text.js';

const MOST_ARGUMENTS = 64;
const LONGEST_ARGUMENT = 256;

export interface RecordedCommand {
  /** The engine's clock, in Unix ms. */
  readonly time: number;
  readonly db: number;
  /** The sender's CLIENT ID. */
  readonly client: number;
  /** The sender's connection name, or `''`. */
  readonly clientName: string;
  /** True for a script's call. */
  readonly inScript: boolean;
  /** The name in upper case, then the arguments. Passwords read `(redacted)`, and long requests are cut short. */
  readonly args: readonly string[];
}

export function describeCommand(client: Client, argv: readonly Bytes[]): RecordedCommand {
  const [name, ...rest] = abridged(redacted(argv), MOST_ARGUMENTS, LONGEST_ARGUMENT).map(writeText);
  return {
    time: client.server.keyspace.now,
    db: client.db.index,
    client: client.id,
    clientName: (client.caller ?? client).name,
    inScript: client.caller !== undefined,
    args: [name.toUpperCase(), ...rest],
  };
}

/** The latest requests, and the calls that scripts made. */
export class CommandLog {
  readonly entries: Denque<RecordedCommand>;
  /** Each takes one listener off. */
  readonly listeners: (() => void)[];
  private readonly server: Server;
  /** Kept by client, since a blocked command goes on long after others have run. */
  private readonly latest = new WeakMap<Client, RecordedCommand>();

  constructor(server: Server, limit: number) {
    this.server = server;
    this.entries = new Denque([], { capacity: limit });
    this.listeners = [
      server.use(Interception).received.add((client, argv) => void this.entries.push(this.note(client, argv))),
      server.commandStarting.add((client, _, argv) => {
        // A command that EXEC runs was listed when it was queued.
        if (client.caller) this.entries.push(this.note(client, argv));
        else if (!client.mayBlock) this.note(client, argv);
      }),
    ];
  }

  /** The command that is at work, if any is. */
  get running(): RecordedCommand | undefined {
    const client = this.server.currentClient;
    return client && this.latest.get(client);
  }

  private note(client: Client, argv: readonly Bytes[]): RecordedCommand {
    const command = describeCommand(client, argv);
    this.latest.set(client.caller ?? client, command);
    return command;
  }
}
