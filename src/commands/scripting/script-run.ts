import type { Bytes } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { allocate, budget, LimitError } from '../../lua/runtime/budget.js';
import type { Reply } from '../../protocol/reply.js';
import { heldSize } from '../../protocol/request-parser.js';
import { Client, type ClientOutput } from '../../server/clients/client.js';
import type { Command } from '../../server/declarations/command-table.js';
import { admit, reject } from '../../server/dispatch/admit.js';
import { call } from '../../server/dispatch/call.js';
import { detachArguments } from '../../server/dispatch/kept-arguments.js';
import { NO_SCRIPT_GATE, READ_ONLY_SCRIPT_GATE } from './checks.js';
import type { ScriptFlag } from './flags.js';
import { refuseUnlocked } from './key-locking.js';

const ignore = (): void => {};
const NO_OUTPUT: ClientOutput = { reply: ignore, push: ignore, resume: ignore, close: ignore };
const SCRIPT_PEER = { address: 'lua', localAddress: 'lua' };

const MESSAGE_BYTES = 256;
const MOST_HEAP_PER_DATA_BYTE = 12;
const MOST_OVERHEAD_PER_WRITE = 128;

/** What data of Redis's `bytes` takes on the heap. A long string takes as much, and a small stream entry far more. */
function heapBytesOf(bytes: number, writes: number): number {
  return Math.max(0, Math.min(bytes * MOST_HEAP_PER_DATA_BYTE, bytes + writes * MOST_OVERHEAD_PER_WRITE));
}

/** One run of a script or function, as the server sees it. */
export class ScriptRun {
  /** The client that sent EVAL or FCALL. */
  readonly caller: Client;
  /** The script's calls run on a client of its own, so SELECT and `redis.setresp` end with the script. */
  readonly client: Client;
  /** Undefined for a script with no `#!` line, which is judged call by call instead of before it starts. */
  readonly flags: ReadonlySet<ScriptFlag> | undefined;
  /** Started by one of the `_RO` commands. */
  readonly isReadOnlyCommand: boolean;
  /** Set if the script may use only the keys that it was given: see `key-locking.ts`. */
  locks: ReadonlySet<Bytes> | undefined = undefined;
  /** The note on the error of its latest call, which would be lost on the way through Lua. */
  latestNote: string | undefined = undefined;
  private commandMicros = 0;
  private writeCount = 0;
  private addedBytes = 0;
  private messageBytes = 0;

  constructor(caller: Client, flags: ScriptRun['flags'], isReadOnlyCommand: boolean) {
    this.caller = caller;
    this.flags = flags;
    this.isReadOnlyCommand = isReadOnlyCommand;
    this.client = new Client(caller.server, caller.id, NO_OUTPUT, SCRIPT_PEER);
    this.client.caller = caller;
    this.client.db = caller.db;
    this.client.mayBlock = false;
    this.client.script = {
      isReadOnly: isReadOnlyCommand || flags?.has('no-writes') === true,
      isHeldToOneSlot: flags !== undefined && !flags.has('allow-cross-slot-keys'),
      mayExceedMemory: flags !== undefined,
    };
    caller.server.gates.set('noScript', NO_SCRIPT_GATE);
    caller.server.gates.set('readOnlyScript', READ_ONLY_SCRIPT_GATE);
  }

  call(argv: Bytes[]): Reply {
    const reply = this.admitAndCall(argv);
    this.latestNote = reply instanceof ReplyError ? reply.note : undefined;
    return reply;
  }

  private admitAndCall(argv: Bytes[]): Reply {
    const { client } = this;
    const command = client.server.commands.find(argv);
    if (command) detachArguments(client, command, argv);
    const refusal = admit(client, command, argv, 'script');
    if (refusal !== undefined) return refusal;
    const unlocked = this.locks && refuseUnlocked(this.locks, command!, argv);
    if (unlocked !== undefined) return reject(client, command, unlocked, 'script');
    return this.callMetered(command!, argv);
  }

  /** What a command stores counts against the script's memory. So do its messages that wait for the script to end. */
  private callMetered(command: Command, argv: Bytes[]): Reply {
    const { server, script } = this.client;
    const writes = command.flags.has('write');
    script!.mayExceedMemory ||= writes;
    const bytesBefore = writes ? this.dataBytes(command) : 0;
    const deferredBefore = server.deferredCount;
    const reply = this.callTimed(command, argv);
    const messages = server.deferredCount - deferredBefore;
    if (!writes && messages === 0) return reply;
    if (writes) {
      this.addedBytes += this.dataBytes(command) - bytesBefore;
      this.writeCount++;
    }
    if (messages > 0) this.messageBytes += messages * MESSAGE_BYTES + (writes ? 0 : heldSize(argv));
    const added = heapBytesOf(this.addedBytes, this.writeCount) + this.messageBytes - budget.memory.storedBytes;
    budget.memory.storedBytes += added;
    if (added > 0) allocate(added);
    return reply;
  }

  /** A quick command is not worth a look at every database. */
  private dataBytes({ isQuick }: Command): number {
    return isQuick ? this.client.db.contents.bytes : this.client.server.keyspace.usedBytes;
  }

  /** KEYS or SORT can do any amount of work for a few short arguments, so it pays with the time that it takes. */
  private callTimed(command: Command, argv: Bytes[]): Reply {
    if (command.isQuick) return call(this.client, command, argv, 'script') as Reply;
    const { stats } = this.client.server;
    const microsBefore = stats.of(command).micros;
    const reply = call(this.client, command, argv, 'script') as Reply;
    this.commandMicros += stats.of(command).micros - microsBefore;
    budget.reserve.excusedMillis = this.commandMicros / 1000;
    if (this.commandMicros > budget.limits.commandTime * 1000) throw new LimitError('commandTime');
    return reply;
  }
}
