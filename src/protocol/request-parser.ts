import { type Bytes, bytesFromArray, LONGEST_TEXT } from '../base/bytes.js';
import { ReplyError } from '../base/errors.js';
import { INT32_MAX, parseInt64 } from '../base/integers.js';
import { splitArguments } from './inline.js';

/** Read as each request is parsed, because AUTH or CONFIG SET may change them in the middle of a pipeline. */
export interface RequestLimits {
  /** `proto-max-bulk-len`. */
  maxBulkLength(): number;
  authenticated(): boolean;
}

/** Copies a range of `array` into a byte string. */
export type BytesReader = (array: Uint8Array, start: number, end: number) => Bytes;

const MAX_LINE_LENGTH = 65_536;
const MAX_UNAUTHENTICATED_ARGUMENTS = 10;
const MAX_UNAUTHENTICATED_BULK_LENGTH = 16_384;
/** A request's count is only a claim, so room is made ahead for no more than this. */
const MOST_RESERVED_ARGUMENTS = 16;
/** `$0`, and two line ends. */
const SHORTEST_ARGUMENT = 6;
/** Charged for each argument held, so that a flood of empty ones also meets the query buffer limit. */
const ARGUMENT_OVERHEAD = 32;

const NUL = 0x00;
const LF = 0x0a;
const CR = 0x0d;
const DOLLAR = 0x24;
const STAR = 0x2a;
const ZERO = 0x30;
const NO_ARGUMENTS: Bytes[] = [];
const NO_BYTES = new Uint8Array(0);

/** One reusable array for each short length: filling one is several times faster than taking a subarray. */
const CHAR_CODES = Array.from({ length: 25 }, (_, length) => Array.from({ length }, () => 0));
const RECENT_NAMES: Bytes[] = Array.from({ length: 64 }, () => '');

/**
 * Turns a stream of bytes into commands, however the stream is cut into chunks. Each byte is examined a bounded number
 * of times, and memory follows the bytes received, never a length that the client merely claims.
 */
export class RequestParser {
  /** What the arguments read so far of an unfinished request count for. */
  argumentBytes = 0;
  private readonly limits: RequestLimits;
  private readonly readLongBytes: BytesReader;

  /** Unread input is `buffer[start..end)`. */
  private buffer: Uint8Array = NO_BYTES;
  /** True while the buffer is the caller's own chunk, as it is unless a request spans chunks. */
  private isBorrowed = false;
  private start = 0;
  private end = 0;
  /** How much of the current line is known to hold no line end. */
  private searched = 0;

  private argv = NO_ARGUMENTS;
  private argumentCount = 0;
  private missingArguments = 0;
  /** The length of the bulk string being awaited, or -1 before its header. */
  private bulkLength = -1;

  /** @param readLongBytes The platform's faster way to make a byte string, if it has one. */
  constructor(limits: RequestLimits, readLongBytes?: BytesReader) {
    this.limits = limits;
    this.readLongBytes = readLongBytes ?? ((array, start, end) => bytesFromArray(array.subarray(start, end)));
  }

  /** Bytes held for commands that `next` has not returned yet. */
  get pendingBytes(): number {
    return this.end - this.start + this.argumentBytes;
  }

  /** Adds the first `length` bytes. The chunk is never written to, and must not change until it is parsed or released. */
  feed(chunk: Uint8Array, length = chunk.length): void {
    const unread = this.end - this.start;
    if (unread === 0) {
      this.setBuffer(chunk, length, true);
      return;
    }
    if (this.isBorrowed || this.end + length > this.buffer.length) this.moveUnread(2 * unread + length);
    this.buffer.set(chunk.subarray(0, length), this.end);
    this.end += length;
  }

  /** Copies what is still unread of the last chunk, so that its owner may fill it again. */
  releaseChunk(): void {
    if (this.isBorrowed && this.start < this.end) this.moveUnread(this.end - this.start);
  }

  /**
   * The next whole command, or undefined until more input comes.
   * @throws ReplyError on a malformed request, after which the stream cannot be read further.
   */
  next(): Bytes[] | undefined {
    while (this.missingArguments === 0) {
      if (this.start === this.end) return this.discardInput();
      if (this.buffer[this.start] === STAR) {
        if (!this.readArgumentCount()) return undefined;
      } else {
        const words = this.readInline();
        if (words === undefined || words.length > 0) return words;
      }
    }
    while (this.missingArguments > 0) {
      if (!this.readShortArguments() && !this.readArgument()) return undefined;
    }
    const argv = this.argv;
    this.argv = NO_ARGUMENTS;
    this.argumentBytes = 0;
    return argv;
  }

  private moveUnread(capacity: number): void {
    const own = new Uint8Array(capacity);
    own.set(this.buffer.subarray(this.start, this.end));
    this.setBuffer(own, this.end - this.start, false);
  }

  private setBuffer(buffer: Uint8Array, end: number, isBorrowed: boolean): void {
    this.buffer = buffer;
    this.isBorrowed = isBorrowed;
    this.start = 0;
    this.end = end;
  }

  /** An idle connection should not keep its last chunk alive. */
  private discardInput(): undefined {
    this.setBuffer(NO_BYTES, 0, false);
  }

  private readInline(): Bytes[] | undefined {
    const lineEnd = this.findLineEnd(LF, 1, 'too big inline request');
    if (lineEnd < 0) return undefined;
    const words = splitArguments(this.copy(this.start, lineEnd));
    if (!words) throw protocolError('unbalanced quotes in request');
    this.start = lineEnd + 1;
    return words;
  }

  private readArgumentCount(): boolean {
    const lineEnd = this.findLineEnd(CR, 2, 'too big mbulk count string');
    if (lineEnd < 0) return false;
    const count = this.readHeaderNumber(lineEnd);
    if (!(count <= INT32_MAX)) throw protocolError('invalid multibulk length');
    if (count > MAX_UNAUTHENTICATED_ARGUMENTS && !this.limits.authenticated()) {
      throw protocolError('unauthenticated multibulk length');
    }
    this.missingArguments = Math.max(count, 0);
    this.argumentCount = this.missingArguments;
    this.argv = new Array(Math.min(this.argumentCount, MOST_RESERVED_ARGUMENTS));
    return true;
  }

  /**
   * A shortcut. Nearly every argument is under 100 bytes and has arrived whole, and this reads a run of those. It stops
   * at any other, which `readArgument` then reads or refuses. Returns false if it read none.
   */
  private readShortArguments(): boolean {
    if (this.bulkLength >= 0 || this.searched > 0) return false;
    const { buffer, end, argv, argumentCount } = this;
    let at = this.start;
    let index = argumentCount - this.missingArguments;
    let bytes = 0;
    while (index < argumentCount && at + SHORTEST_ARGUMENT <= end && buffer[at] === DOLLAR) {
      let length = buffer[at + 1] - ZERO;
      if (length < 0 || length > 9) break;
      let first = at + 4;
      if (buffer[at + 2] !== CR) {
        const units = buffer[at + 2] - ZERO;
        if (length === 0 || units < 0 || units > 9 || buffer[at + 3] !== CR) break;
        length = length * 10 + units;
        first++;
      }
      if (first + length + 2 > end) break;
      argv[index] = index === 0 ? this.readName(first, first + length) : this.copy(first, first + length);
      index++;
      bytes += length + ARGUMENT_OVERHEAD;
      at = first + length + 2;
    }
    this.start = at;
    this.missingArguments = argumentCount - index;
    this.argumentBytes += bytes;
    return bytes > 0;
  }

  private readArgument(): boolean {
    if (this.bulkLength < 0 && !this.readBulkLength()) return false;
    const bulkEnd = this.start + this.bulkLength;
    if (bulkEnd + 2 > this.end) return false;
    this.argv[this.argumentCount - this.missingArguments] = this.copy(this.start, bulkEnd);
    this.argumentBytes += this.bulkLength + ARGUMENT_OVERHEAD;
    // Like Redis, skip the CRLF without looking at it.
    this.start = bulkEnd + 2;
    this.bulkLength = -1;
    this.missingArguments--;
    return true;
  }

  /** A name that is met again comes as the same string, so the command table need not work out its hash again. */
  private readName(start: number, end: number): Bytes {
    const { buffer } = this;
    const length = end - start;
    if (length === 0 || length >= CHAR_CODES.length) return this.copy(start, end);
    const slot = (buffer[start] + 8 * buffer[end - 1] + length) % RECENT_NAMES.length;
    const recent = RECENT_NAMES[slot];
    let same = 0;
    while (same < recent.length && recent.charCodeAt(same) === buffer[start + same]) same++;
    if (same !== length || same !== recent.length) RECENT_NAMES[slot] = this.copy(start, end);
    return RECENT_NAMES[slot];
  }

  private readBulkLength(): boolean {
    const lineEnd = this.findLineEnd(CR, 2, 'too big bulk count string');
    if (lineEnd < 0) return false;
    const marker = this.buffer[this.start];
    if (marker !== DOLLAR) throw protocolError(`expected '$', got '${String.fromCharCode(marker)}'`);
    const length = this.readHeaderNumber(lineEnd);
    if (!(length >= 0 && length <= LONGEST_TEXT)) throw protocolError('invalid bulk length');
    // `proto-max-bulk-len` is at least 1 MB, so a short argument needs no look at the limits.
    if (length > MAX_UNAUTHENTICATED_BULK_LENGTH) {
      if (length > this.limits.maxBulkLength()) throw protocolError('invalid bulk length');
      if (!this.limits.authenticated()) throw protocolError('unauthenticated bulk length');
    }
    this.bulkLength = length;
    return true;
  }

  /** Where the line ends, once all `width` bytes of its ending have come; -1 until then. */
  private findLineEnd(terminator: number, width: number, tooLong: string): number {
    const { buffer, start, end } = this;
    let position = start + this.searched;
    // Redis searches a C string, so it never sees a line end that follows a NUL.
    while (position < end && buffer[position] !== terminator && buffer[position] !== NUL) position++;
    const found = position < end && buffer[position] === terminator;
    if ((found ? position : end) - start > MAX_LINE_LENGTH) throw protocolError(tooLong);
    const complete = found && position + width <= end;
    this.searched = complete ? 0 : position - start;
    return complete ? position : -1;
  }

  /** Consumes a line such as `$5` and returns its number: NaN unless it is written as Redis would write it. */
  private readHeaderNumber(lineEnd: number): number {
    const first = this.start + 1;
    this.start = lineEnd + 2;
    // Nearly every count has one or two digits, and needs no string made of it.
    const digits = lineEnd - first;
    const units = this.buffer[lineEnd - 1] - ZERO;
    if (units >= 0 && units <= 9) {
      if (digits === 1) return units;
      const tens = this.buffer[first] - ZERO;
      if (digits === 2 && tens >= 1 && tens <= 9) return tens * 10 + units;
    }
    return Number(parseInt64(this.copy(first, lineEnd)));
  }

  /** Makes a string of its own: a slice of one big string would keep all of it alive for as long as the key lives. */
  private copy(start: number, end: number): Bytes {
    const length = end - start;
    if (length >= CHAR_CODES.length) return this.readLongBytes(this.buffer, start, end);
    const codes = CHAR_CODES[length];
    const { buffer } = this;
    for (let i = 0; i < length; i++) codes[i] = buffer[start + i];
    return String.fromCharCode.apply(undefined, codes);
  }
}

/** What keeping `argv` counts for against the query buffer limit. */
export function heldSize(argv: readonly Bytes[]): number {
  let size = 0;
  for (let i = 0; i < argv.length; i++) size += argv[i].length + ARGUMENT_OVERHEAD;
  return size;
}

function protocolError(cause: string): ReplyError {
  return new ReplyError(`ERR Protocol error: ${cause}`);
}
