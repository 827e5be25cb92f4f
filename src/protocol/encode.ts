import type { Bytes } from '../base/bytes.js';
import { formatDouble } from '../base/doubles.js';
import { ReplyError } from '../base/errors.js';
import type { Protocol, Reply, TaggedReply } from './reply.js';

const FEWEST_JOINED = 32;
/** A join reads each item several times, so it takes no more than stay in the processor's cache. */
const MOST_JOINED = 512;
/** The end of one bulk string and the header of the next, by the next one's length. */
const BETWEEN_BULKS = Array.from({ length: 128 }, (_, length) => `\r\n$${length}\r\n`);

/** The bytes that carry `reply` to a client speaking RESP2 or RESP3. */
export function encodeReply(reply: Reply, protocol: Protocol): Bytes {
  if (typeof reply === 'string') return bulk(reply);
  if (typeof reply === 'number' || typeof reply === 'bigint') return `:${reply}\r\n`;
  if (typeof reply === 'boolean') return protocol === 3 ? `#${reply ? 't' : 'f'}\r\n` : `:${Number(reply)}\r\n`;
  if (reply === null) return protocol === 3 ? '_\r\n' : '$-1\r\n';
  if (Array.isArray(reply)) return aggregate('*', reply.length, reply, protocol);
  if (reply instanceof ReplyError) return `-${reply.bytes}\r\n`;
  return protocol === 3 ? encodeResp3(reply) : encodeResp2(reply);
}

function encodeResp2(reply: TaggedReply): Bytes {
  switch (reply.kind) {
    case 'status':
      return `+${reply.text}\r\n`;
    case 'double':
      return bulk(doubleText(reply));
    case 'big-number':
      return bulk(reply.digits);
    case 'verbatim':
      return bulk(reply.text);
    case 'null-array':
      return '*-1\r\n';
    case 'map':
    case 'pairs':
    case 'set':
    case 'push':
      return aggregate('*', reply.items.length, reply.items, 2);
    case 'several':
      return encodeEach(reply.items, 2);
    case 'by-protocol':
      return encodeReply(reply.resp2, 2);
    case 'attributed':
      return encodeReply(reply.reply, 2);
  }
}

function encodeResp3(reply: TaggedReply): Bytes {
  switch (reply.kind) {
    case 'status':
      return `+${reply.text}\r\n`;
    case 'double':
      return `,${doubleText(reply)}\r\n`;
    case 'big-number':
      return `(${reply.digits}\r\n`;
    case 'verbatim':
      return `=${reply.format.length + 1 + reply.text.length}\r\n${reply.format}:${reply.text}\r\n`;
    case 'null-array':
      return '_\r\n';
    case 'map':
      return aggregate('%', reply.items.length / 2, reply.items, 3);
    case 'pairs':
      return encodePairs(reply.items);
    case 'set':
      return aggregate('~', reply.items.length, reply.items, 3);
    case 'push':
      return aggregate('>', reply.items.length, reply.items, 3);
    case 'several':
      return encodeEach(reply.items, 3);
    case 'by-protocol':
      return encodeReply(reply.resp3, 3);
    case 'attributed':
      return aggregate('|', reply.attributes.length / 2, reply.attributes, 3) + encodeReply(reply.reply, 3);
  }
}

export function doubleText({ value, text }: Extract<TaggedReply, { kind: 'double' }>): Bytes {
  return text ?? formatDouble(value);
}

function bulk(bytes: Bytes): Bytes {
  return `$${bytes.length}\r\n${bytes}\r\n`;
}

function aggregate(marker: string, count: number, items: Reply[], protocol: Protocol): Bytes {
  return `${marker}${count}\r\n${encodeEach(items, protocol)}`;
}

function encodeEach(items: Reply[], protocol: Protocol): Bytes {
  let encoded = '';
  if (items.length > MOST_JOINED) {
    for (let i = 0; i < items.length; i += MOST_JOINED)
      encoded += encodeEach(items.slice(i, i + MOST_JOINED), protocol);
  } else if (items.length >= FEWEST_JOINED && items.every((item) => typeof item === 'string')) {
    encoded = joinBulks(items);
  } else {
    for (const item of items) encoded += encodeReply(item, protocol);
  }
  return encoded;
}

/** One join makes no string for each item, which halves the time of a long list of keys. */
function joinBulks(items: Bytes[]): Bytes {
  const parts = new Array<Bytes>(items.length * 2);
  for (let i = 0; i < items.length; i++) {
    const { length } = items[i];
    parts[2 * i] = length < BETWEEN_BULKS.length ? BETWEEN_BULKS[length] : `\r\n$${length}\r\n`;
    parts[2 * i + 1] = items[i];
  }
  parts[0] = `$${items[0].length}\r\n`;
  return `${parts.join('')}\r\n`;
}

function encodePairs(items: Reply[]): Bytes {
  let encoded = `*${items.length / 2}\r\n`;
  for (let i = 0; i < items.length; i += 2) {
    encoded += `*2\r\n${encodeReply(items[i], 3)}${encodeReply(items[i + 1], 3)}`;
  }
  return encoded;
}
