import { type Bytes, bytesFromArray, bytesFromText, bytesToArray, isAscii } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';

/** A reply in RESP2's shape, whichever client brought it. */
export type Answer = Bytes | number | null | ReplyError | Answer[];

/** The way to one server. */
export interface Link {
  /** The same for as long as it leads to the same server. */
  readonly name: string;
  /** Pipelines the commands. Redis's errors are answers; it rejects only when the connection fails. */
  run(commands: Bytes[][]): Promise<Answer[]>;
}

/** What every kind of target is turned into. */
export interface Source {
  /** Whether `links` looks for every master of a cluster. */
  readonly findsMasters: boolean;
  /** Whether each command costs this process far more than it costs the server, as with a general-purpose client. */
  readonly hasCostlyCommands?: boolean;
  /** One link for each master that can be found now. */
  links(): Promise<Link[]>;
  /** Whether it is shut for good, so that trying again is of no use. */
  isClosed(): boolean;
}

/** Network clients take a string as UTF-8, and bytes only as a `Buffer`. They run in Node, so it is there. */
export function toBuffer(bytes: Bytes): Uint8Array {
  return globalThis.Buffer.from(bytes, 'latin1');
}

/** Bytes that the caller can hand back to any client as a key. */
export function toBinaryKey(bytes: Bytes): Uint8Array {
  return globalThis.Buffer === undefined ? bytesToArray(bytes) : toBuffer(bytes);
}

export function toClientArgument(bytes: Bytes): string | Uint8Array {
  return isAscii(bytes) ? bytes : toBuffer(bytes);
}

/** A network client's reply, with strings asked for as bytes, or one of Redis's errors. */
export function toAnswer(reply: unknown): Answer {
  if (typeof reply === 'number' || reply === null) return reply;
  if (ArrayBuffer.isView(reply)) return bytesFromArray(reply as Uint8Array);
  if (Array.isArray(reply)) return reply.map(toAnswer);
  if (typeof reply !== 'object') return bytesFromText(String(reply));
  if ('message' in reply) return new ReplyError(bytesFromText(String(reply.message)));
  return Object.entries(reply).flat().map(toAnswer);
}

/** A prefix is added to keys but not to patterns or to what SCAN gives back, so the wrong keys would be acted on. */
export function refuseKeyPrefix(prefix: { length: number } | undefined): void {
  if (!prefix?.length) return;
  throw new TypeError(
    "This client has a keyPrefix, which SCAN knows nothing of. Use a client without one, such as client.duplicate({ keyPrefix: '' }), and put the prefix in the pattern or policy",
  );
}
