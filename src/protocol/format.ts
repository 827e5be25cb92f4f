import { type Bytes, bytesToText, quote } from '../base/bytes.js';
import { ReplyError } from '../base/errors.js';
import { doubleText } from './encode.js';
import type { Protocol, Reply } from './reply.js';

/** A reply as the client sees it in one protocol: a line of text, or a numbered list of replies. */
type Shown = string | ShownList;

interface ShownList {
  readonly kind: keyof typeof LISTS;
  readonly items: Shown[];
}

const LISTS = {
  array: { marker: ')', empty: '(empty array)' },
  push: { marker: ')', empty: '(empty push)' },
  set: { marker: '~', empty: '(empty set)' },
  map: { marker: '#', empty: '(empty hash)' },
};

/** Prints a reply as redis-cli does at a terminal, without the final line end. No control character gets through. */
export function formatReply(reply: Reply, protocol: Protocol): string {
  return layOut(show(reply, protocol), '');
}

/** Multi-line text, such as INFO's, which redis-cli prints without quotes. */
export function formatText(bytes: Bytes): string {
  return bytesToText(bytes)
    .replaceAll('\r\n', '\n')
    .replace(/[^\P{Cc}\n\t]/gu, (control) => quote(control).slice(1, -1));
}

function show(reply: Reply, protocol: Protocol): Shown {
  if (typeof reply === 'string') return quote(reply);
  if (typeof reply === 'number' || typeof reply === 'bigint') return `(integer) ${reply}`;
  if (typeof reply === 'boolean') return protocol === 3 ? `(${reply})` : `(integer) ${Number(reply)}`;
  if (reply === null) return '(nil)';
  if (Array.isArray(reply)) return showList('array', reply, protocol);
  if (reply instanceof ReplyError) return `(error) ${formatText(reply.bytes)}`;
  switch (reply.kind) {
    case 'status':
      return formatText(reply.text);
    case 'double':
      return protocol === 3 ? `(double) ${doubleText(reply)}` : quote(doubleText(reply));
    case 'big-number':
      return protocol === 3 ? `(big number) ${formatText(reply.digits)}` : quote(reply.digits);
    case 'verbatim':
      // RESP2 has no such type, but redis-cli knows the commands that answer with it and prints them the same way.
      return formatText(reply.text).replace(/\n$/, '');
    case 'null-array':
      return '(nil)';
    case 'map':
    case 'set':
    case 'push':
      return showList(protocol === 3 ? reply.kind : 'array', reply.items, protocol);
    case 'pairs':
      return showList('array', protocol === 3 ? twoByTwo(reply.items) : reply.items, protocol);
    case 'several':
      return reply.items.map((item) => formatReply(item, protocol)).join('\n');
    case 'by-protocol':
      return show(protocol === 3 ? reply.resp3 : reply.resp2, protocol);
    case 'attributed':
      return show(reply.reply, protocol);
  }
}

function showList(kind: ShownList['kind'], items: Reply[], protocol: Protocol): Shown {
  return items.length === 0 ? LISTS[kind].empty : { kind, items: items.map((item) => show(item, protocol)) };
}

function twoByTwo<T>(items: T[]): T[][] {
  return Array.from({ length: items.length / 2 }, (_, i) => [items[2 * i], items[2 * i + 1]]);
}

/** The first line continues the caller's; the others start with `indent`. */
function layOut(shown: Shown, indent: string): string {
  if (typeof shown === 'string') return shown;
  const entries = shown.kind === 'map' ? twoByTwo(shown.items) : shown.items.map((item) => [item]);
  const width = String(entries.length).length;
  const inner = indent + ' '.repeat(width + 2);
  const lines = entries.map(([item, value], i) => {
    const line = `${String(i + 1).padStart(width)}${LISTS[shown.kind].marker} ${layOut(item, inner)}`;
    return value === undefined ? line : `${line} => ${takesOneLine(value) ? '' : `\n${inner}`}${layOut(value, inner)}`;
  });
  return lines.join(`\n${indent}`);
}

function takesOneLine(shown: Shown): boolean {
  if (typeof shown === 'string') return true;
  return shown.items.length === (shown.kind === 'map' ? 2 : 1) && takesOneLine(shown.items.at(-1)!);
}
