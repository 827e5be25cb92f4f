import { arityError, ReplyError } from '../../../base/errors.js';
import { exactBytes, exactText } from '../../../base/exact-text.js';
import { INT64_MAX } from '../../../base/integers.js';
import type { CommandContext } from '../../../modules/context.js';
import type { CommandDefinition } from '../../../modules/definition.js';
import { type CommandResult, reply } from '../../../modules/results.js';
import { type JsonDocument, type Match, noSuchPathError } from '../document.js';
import { ensureRoomToCopy } from '../limits.js';
import { isLegacy } from '../path/syntax.js';
import { COMPACT, type Layout, print } from '../print.js';
import { bytesOf, isContainer, isNumber, type Json, JsonArray, JsonObject, POINTER_BYTES } from '../value.js';
import { documentAt, fail, find, findIfValid, LEGACY_ROOT, READS } from './access.js';

/** All the matches as an array, or for a legacy path the first. */
function answerFor(matches: readonly Match[], legacy: boolean): Json | undefined {
  return legacy
    ? matches[0]?.value
    : new JsonArray(
        matches.map(({ value }) => value),
        undefined,
      );
}

function textOf(value: Json, document: JsonDocument, layout?: Layout): string {
  ensureRoomToCopy(bytesOf(value), document.bytes);
  return exactText(print(value, layout));
}

function get(context: CommandContext, [key, ...args]: string[]): CommandResult {
  const layout = { ...COMPACT };
  const paths: string[] = [];
  for (let i = 0; i < args.length; i++) {
    const word = args[i].toLowerCase();
    if (word === 'indent' || word === 'newline' || word === 'space') {
      layout[word] = exactBytes(args[++i] ?? fail(arityError('json.get')));
    } else if (word !== 'noescape') {
      paths.push(args[i]);
    }
  }
  if (paths.length === 0) paths.push(LEGACY_ROOT);
  const document = documentAt(context, key);
  if (document === undefined) return null;
  const legacy = paths.every(isLegacy);
  const byPath = new JsonObject();
  for (const path of paths) {
    const matches = paths.length === 1 ? find(document, path) : findIfValid(document, path);
    if (matches === undefined) continue;
    const answer = answerFor(matches, legacy);
    byPath.set(exactBytes(path), answer === undefined ? fail(noSuchPathError()) : answer);
  }
  return textOf(paths.length === 1 ? byPath.values[0] : byPath, document, layout);
}

/** ACL has checked only the keys that a command declares. */
function ensureReadable(context: CommandContext, keys: string[]): void {
  if (!keys.every((key) => context.mayRead(key))) throw new ReplyError('NOPERM No permissions to access a key');
}

/** A key that is no document, or a malformed path, is a null here and no error. */
function getOrNull(context: CommandContext, key: string, path: string): string | null {
  let document: JsonDocument | undefined;
  try {
    document = documentAt(context, key);
  } catch (error) {
    if (error instanceof ReplyError) return null;
    throw error;
  }
  const matches = document && findIfValid(document, path);
  const answer = matches && answerFor(matches, isLegacy(path));
  return answer === undefined ? null : textOf(answer, document!);
}

function typeOf(value: Json): string {
  if (typeof value === 'bigint') return 'integer';
  if (value instanceof JsonArray) return 'array';
  return value === null ? 'null' : typeof value;
}

export function numberReply(value: bigint | number): CommandResult {
  return typeof value === 'bigint' && value <= INT64_MAX ? value : reply.double(Number(value));
}

function respOf(value: Json): CommandResult {
  if (typeof value === 'boolean') return reply.status(String(value));
  if (isNumber(value)) return numberReply(value);
  if (!isContainer(value)) return value && exactText(value);
  if (value instanceof JsonArray) return [reply.status('['), ...value.values.map(respOf)];
  return [reply.status('{'), ...value.names.flatMap((name, place) => [exactText(name), respOf(value.values[place])])];
}

function describeEach(
  matches: readonly Match[],
  path: string,
  describe: (value: Json) => CommandResult,
): CommandResult {
  if (!isLegacy(path)) return matches.map(({ value }) => describe(value));
  return describe((matches[0] ?? fail(noSuchPathError())).value);
}

function debug(context: CommandContext, [subcommand, key, path = LEGACY_ROOT]: string[]): CommandResult {
  const name = subcommand.toUpperCase();
  if (name === 'HELP') return ['MEMORY <key> [path] - the bytes that a value takes', 'HELP                - this list'];
  if (name !== 'MEMORY') throw new ReplyError('ERR unknown subcommand - try `JSON.DEBUG HELP`');
  ensureReadable(context, [key ?? fail(arityError('json.debug'))]);
  const document = documentAt(context, key);
  if (document === undefined) return isLegacy(path) ? 0 : [];
  return describeEach(find(document, path), path, (value) => POINTER_BYTES + bytesOf(value));
}

export const readingCommands: CommandDefinition[] = [
  {
    name: 'json.get',
    arity: -2,
    ...READS,
    usage: 'key [INDENT indent] [NEWLINE newline] [SPACE space] [path [path ...]]',
    summary: 'Gives parts of a document as JSON text.',
    differs:
      'Several paths are listed in the order given, where Redis has no fixed order. In any path, a pattern after `=~` is read by RE2, which lacks `(?x)` and operations on classes, and whose `\\b` knows only ASCII. A path that takes too much work is refused.',
    run: get,
  },
  {
    name: 'json.mget',
    arity: -3,
    ...READS,
    usage: 'key [key ...] path',
    summary: 'Gives the same part of several documents.',
    differs: 'ACL checks every key, though as in Redis only the first is declared.',
    run(context, args) {
      const keys = args.slice(0, -1);
      ensureReadable(context, keys);
      return keys.map((key) => getOrNull(context, key, args.at(-1)!));
    },
  },
  {
    name: 'json.type',
    arity: -2,
    ...READS,
    usage: 'key [path]',
    summary: 'Names the kind of each value at a path.',
    run(context, [key, path = LEGACY_ROOT]) {
      const document = documentAt(context, key);
      let types: CommandResult = null;
      if (document && isLegacy(path)) {
        const value = findIfValid(document, path)?.[0]?.value;
        if (value !== undefined) types = typeOf(value);
      } else if (document) {
        types = describeEach(find(document, path), path, typeOf);
      }
      return reply.byProtocol(types, [types]);
    },
  },
  {
    name: 'json.resp',
    arity: -2,
    ...READS,
    usage: 'key [path]',
    summary: 'Gives part of a document as nested replies.',
    run(context, [key, path = LEGACY_ROOT]) {
      const document = documentAt(context, key);
      if (document === undefined) return null;
      const matches = find(document, path);
      ensureRoomToCopy(bytesOf(answerFor(matches, isLegacy(path)) ?? null), document.bytes);
      return describeEach(matches, path, respOf);
    },
  },
  {
    name: 'json.debug',
    arity: -2,
    ...READS,
    keys: [],
    usage: '<MEMORY key [path] | HELP>',
    summary: 'Tells how many bytes part of a document takes.',
    differs:
      'The bytes are modelled, and go down when a container shrinks. ACL checks the key. HELP has its own wording.',
    run: debug,
  },
];
