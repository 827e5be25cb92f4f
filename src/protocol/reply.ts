import type { Bytes } from '../base/bytes.js';
import type { ReplyError } from '../base/errors.js';

export type Protocol = 2 | 3;

/**
 * What a command answers, before any protocol is chosen. The common cases are plain values: a string is a bulk
 * string, a number or bigint is an integer, null is the null bulk string, and a boolean is 1 or 0 in RESP2.
 */
export type Reply = Bytes | number | bigint | boolean | null | Reply[] | ReplyError | TaggedReply;

export type TaggedReply =
  | { readonly kind: 'status'; readonly text: Bytes }
  // `text` has the exact digits of a number that is more precise than a double.
  | { readonly kind: 'double'; readonly value: number; readonly text?: Bytes }
  | { readonly kind: 'big-number'; readonly digits: Bytes }
  | { readonly kind: 'verbatim'; readonly format: string; readonly text: Bytes }
  | { readonly kind: 'null-array' }
  | { readonly kind: 'map' | 'pairs' | 'set' | 'push' | 'several'; readonly items: Reply[] }
  | { readonly kind: 'by-protocol'; readonly resp2: Reply; readonly resp3: Reply }
  | { readonly kind: 'attributed'; readonly attributes: Reply[]; readonly reply: Reply };

export function status(text: Bytes): TaggedReply {
  return { kind: 'status', text };
}

export const OK = status('OK');

/** `*-1` in RESP2, where plain `null` is `$-1`. */
export const NULL_ARRAY: TaggedReply = { kind: 'null-array' };

/** A bulk string in RESP2. */
export function double(value: number): TaggedReply {
  return { kind: 'double', value };
}

/** A bulk string in RESP2. */
export function bigNumber(digits: Bytes): TaggedReply {
  return { kind: 'big-number', digits };
}

/** A bulk string in RESP2. */
export function verbatim(text: Bytes, format = 'txt'): TaggedReply {
  return { kind: 'verbatim', format, text };
}

/** Keys and values in turn: a flat array in RESP2, a map in RESP3. */
export function map(items: Reply[]): TaggedReply {
  return { kind: 'map', items };
}

/** Items two by two: a flat array in RESP2, an array of two-item arrays in RESP3. */
export function pairs(items: Reply[]): TaggedReply {
  return { kind: 'pairs', items };
}

/** An array in RESP2. */
export function set(items: Reply[]): TaggedReply {
  return { kind: 'set', items };
}

/** An out-of-band message: an array in RESP2. */
export function push(items: Reply[]): TaggedReply {
  return { kind: 'push', items };
}

/** Any number of whole replies with no wrapper, as SUBSCRIBE sends one for each channel. */
export function several(items: Reply[]): TaggedReply {
  return { kind: 'several', items };
}

/** For the few replies whose two shapes differ in a way of their own. */
export function byProtocol(resp2: Reply, resp3: Reply): TaggedReply {
  return { kind: 'by-protocol', resp2, resp3 };
}

/** RESP3 sends the attributes (keys and values in turn) before the reply; RESP2 drops them. */
export function attributed(attributes: Reply[], reply: Reply): TaggedReply {
  return { kind: 'attributed', attributes, reply };
}
