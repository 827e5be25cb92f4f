import type { Bytes } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { fitsInHeap, HEAP_FULL, type HeapUse } from '../../base/heap.js';
import { stopwatch } from '../../base/stopwatch.js';
import type { Database } from '../../keyspace/database.js';
import { heldSize } from '../../protocol/request-parser.js';
import type { Client } from '../clients/client.js';
import type { Command } from '../declarations/command-table.js';
import type { Gate } from '../dispatch/gates.js';
import { Tracking } from '../messages/tracking.js';
import type { Server } from '../server.js';
import { isToBeQueued } from '../transactions/transaction.js';
import { mayUseMemory } from './memory-limit.js';

/** Most constant-time commands store little more than their arguments, so the heap is measured once for this many bytes. */
const BYTES_BETWEEN_MEASURES = 64 * 1024;
/** Any other command may keep more than its arguments and the data that it adds, so it counts for this much besides. */
const BYTES_OF_SLOW_COMMAND = 8 * 1024;
/** Finding the heap full takes a whole collection. The finding stands for this many times as long as that took… */
const PATIENCE = 5;
/** …or until no more than this share of the data is left. */
const SHARE_LEFT_TO_LOOK_AGAIN = 0.95;

/** Redis runs these when memory is full, although they keep something. */
const BOOKKEEPING =
  /^(?:h?p?expire(?:at)?|h?getex|xreadgroup|x(?:auto)?claim|xnack|[ps]?subscribe|watch|script\|load|eval.*|fcall.*|acl\|setuser|debug)$/;

interface Refusal {
  readonly until: number;
  readonly heldBytes: number;
}

/** Answers OOM while the JavaScript heap is nearly full. `maxmemory` cannot: it counts Redis's bytes, which are fewer. */
export class HeapLimit implements Gate {
  private readonly server: Server;
  /** By `Command.id`, once it has been asked. Listing the commands instead would load every family. */
  private readonly bookkeepers: (boolean | undefined)[] = [];
  private readonly refusals = new Map<HeapUse, Refusal>();
  private unmeasuredBytes = 0;
  /** The database of the latest write, and its size before that. */
  private written: Database | undefined = undefined;
  private bytesBeforeWrite = 0;

  constructor(server: Server) {
    this.server = server;
  }

  refuse(client: Client, command: Command, argv: readonly Bytes[]): ReplyError | undefined {
    const use = this.useOf(client, command, argv);
    if (use === undefined) return undefined;
    this.unmeasuredBytes += heldSize(argv) + (command.isQuick ? 0 : BYTES_OF_SLOW_COMMAND);
    this.unmeasuredBytes += this.latestGrowth(client.db);
    if (this.unmeasuredBytes < BYTES_BETWEEN_MEASURES && this.refusals.size === 0) return undefined;
    this.unmeasuredBytes = 0;
    return this.hasRoomFor(use) ? undefined : new ReplyError(HEAP_FULL);
  }

  /** What the write before this one added. A short command can make a large value, as BF.RESERVE does. */
  private latestGrowth(next: Database): number {
    const growth = (this.written?.contents.bytes ?? 0) - this.bytesBeforeWrite;
    this.written = next;
    this.bytesBeforeWrite = next.contents.bytes;
    return Math.max(growth, 0);
  }

  private hasRoomFor(use: HeapUse): boolean {
    const start = stopwatch.now();
    const last = this.refusals.get(use);
    if (last && start < last.until && this.heldBytes() > last.heldBytes * SHARE_LEFT_TO_LOOK_AGAIN) return false;
    this.refusals.delete(use);
    if (fitsInHeap(0, use)) return true;
    const end = stopwatch.now();
    this.refusals.set(use, { until: end + (end - start) * PATIENCE, heldBytes: this.heldBytes() });
    return false;
  }

  private useOf(client: Client, command: Command, argv: readonly Bytes[]): HeapUse | undefined {
    if (mayUseMemory(client, command, argv)) return 'data';
    if (client.script) return undefined;
    this.bookkeepers[command.id] ??= BOOKKEEPING.test(command.name);
    const isKept =
      this.bookkeepers[command.id] ||
      isToBeQueued(client, command) ||
      (this.server.used(Tracking)?.trackers.has(client) && command.flags.has('readonly'));
    return isKept ? 'bookkeeping' : undefined;
  }

  private heldBytes(): number {
    let bytes = this.server.keyspace.usedBytes;
    for (const { transaction } of this.server.clients.values()) bytes += transaction?.heldBytes ?? 0;
    return bytes;
  }
}
