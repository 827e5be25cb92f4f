import { type Bytes, beforeNul, bytesFromArray, bytesToArray, flattened } from '../../base/bytes.js';
import {
  allocate,
  allocated,
  BYTES_MATCHED_PER_STEP,
  extracted,
  SIZES,
  spend,
  TextBuilder,
} from '../runtime/budget.js';
import { callBack } from '../runtime/calls.js';
import { toBytes } from '../runtime/numbers.js';
import { index } from '../runtime/operations.js';
import { errorHere } from '../runtime/stack.js';
import { Table } from '../runtime/table.js';
import {
  append,
  first,
  isFunction,
  isTruthy,
  Native,
  NO_RESULTS,
  type Results,
  typeName,
  type Value,
} from '../runtime/values.js';
import { argumentError, functionAt, int32At, integerAt, library, MOST_STACK_VALUES, stringAt } from './arguments.js';
import { format } from './format.js';
import { Matcher, NO_MATCH } from './pattern.js';

const STEPS_PER_TRANSFORMED_BYTE = 4;
const BYTES_SEARCHED_PER_STEP = 16;
const CASE_BIT = 0x20;
const LONGEST_NEEDLE = 250;

/** A position that counts from 1 or, if negative, from the end. */
function absolute(position: number, text: Bytes): number {
  return position < 0 ? Math.max(0, position + text.length + 1) : position;
}

function substring(text: Bytes, start: number, end: number): Bytes {
  return text.slice(Math.max(absolute(start, text), 1) - 1, absolute(end, text));
}

function byte(args: Value[]): Results {
  const text = stringAt(args, 0);
  const start = absolute(integerAt(args, 1, 1), text);
  const part = substring(text, start, integerAt(args, 2, start));
  if (part.length === 1) return part.charCodeAt(0);
  if (part.length + args.length > MOST_STACK_VALUES) throw errorHere('stack overflow (string slice too long)');
  spend(part.length);
  return Array.from(bytesToArray(part));
}

function char(args: Value[]): Value {
  let text = '';
  for (let i = 0; i < args.length; i++) {
    const code = int32At(args, i);
    if (code < 0 || code > 255) throw argumentError(i, 'invalid value');
    text += String.fromCharCode(code);
  }
  return allocated(text);
}

function rep(args: Value[]): Value {
  const text = stringAt(args, 0);
  const count = Math.max(0, int32At(args, 1));
  allocate(SIZES.string + text.length * count);
  return flattened(text.repeat(count));
}

/** Rebuilds a string from its bytes, as `change` leaves them. */
function transform(text: Bytes, change: (bytes: Uint8Array) => Uint8Array): Bytes {
  spend(text.length * STEPS_PER_TRANSFORMED_BYTE);
  return bytesFromArray(change(bytesToArray(allocated(text))));
}

/** JavaScript would change the case of bytes beyond ASCII too, so it serves only where there are none. */
function changeCase(text: Bytes, to: 'toLowerCase' | 'toUpperCase'): Bytes {
  if (!/[\x80-\xff]/.test(text)) return allocated(text)[to]();
  const a = (to === 'toLowerCase' ? 'A' : 'a').charCodeAt(0);
  return transform(text, (bytes) => bytes.map((code) => (code >= a && code < a + 26 ? code ^ CASE_BIT : code)));
}

/** `indexOf`, paid for. V8 may take quadratic time over a long needle, so it is given only the beginning. */
function findPlainly(subject: Bytes, needle: Bytes, from: number): number {
  const beginning = needle.slice(0, LONGEST_NEEDLE);
  const search = (text: Bytes, at: number, bytesPerStep: number): number => {
    const start = subject.indexOf(text, at);
    spend(Math.ceil(((start < 0 ? subject.length : start) - at + text.length) / bytesPerStep));
    return start;
  };
  // One byte is found much faster than several, here as in Redis.
  let at = search(needle.slice(0, 1), from, BYTES_MATCHED_PER_STEP);
  if (at < 0 || needle.length <= 1) return at;
  for (;;) {
    const start = search(beginning, at, BYTES_SEARCHED_PER_STEP);
    spend(Math.floor(needle.length / BYTES_MATCHED_PER_STEP));
    if (start < 0 || subject.slice(start, start + needle.length) === needle) return start;
    at = start + 1;
  }
}

function searchStart(args: Value[], subject: Bytes): number {
  return Math.min(Math.max(absolute(integerAt(args, 2, 1), subject) - 1, 0), subject.length);
}

function find(args: Value[]): Results {
  const subject = stringAt(args, 0);
  const pattern = stringAt(args, 1);
  const from = searchStart(args, subject);
  // Reading the pattern is paid for, even if the subject is too short for it.
  spend(Math.floor(pattern.length / (isTruthy(args[3]) ? BYTES_MATCHED_PER_STEP : BYTES_SEARCHED_PER_STEP)));
  if (isTruthy(args[3]) || !/[\^$*+?.([%-]/.test(beforeNul(pattern))) {
    const start = findPlainly(subject, pattern, from);
    return start < 0 ? undefined : [start + 1, start + pattern.length];
  }
  const matcher = new Matcher(subject, pattern);
  const found = matcher.search(from);
  return found && append([found[0] + 1, found[1]], matcher.explicitCaptures());
}

function match(args: Value[]): Results {
  const subject = stringAt(args, 0);
  const matcher = new Matcher(subject, stringAt(args, 1));
  const found = matcher.search(searchStart(args, subject));
  return found && matcher.captures(found[0], found[1]);
}

function gmatch(args: Value[]): Value {
  const subject = stringAt(args, 0);
  const matcher = new Matcher(subject, stringAt(args, 1), false);
  let from = 0;
  allocate(2 * SIZES.closure);
  return new Native(() => {
    const found = matcher.search(from);
    if (found === undefined) return NO_RESULTS;
    const [start, end] = found;
    from = end === start ? end + 1 : end;
    return matcher.captures(start, end);
  }, subject);
}

/** What `gsub` puts in place of one match. */
function substitute(replacement: Value, matcher: Matcher, whole: Bytes, start: number, text: TextBuilder): void {
  const end = start + whole.length;
  if (typeof replacement === 'string') {
    let copied = 0;
    for (let at = replacement.indexOf('%'); at >= 0; at = replacement.indexOf('%', copied)) {
      const symbol = replacement[at + 1] ?? '\0';
      text.add(replacement.slice(copied, at));
      if (symbol >= '1' && symbol <= '9') text.add(toBytes(matcher.capture(Number(symbol) - 1, start, end))!);
      else text.add(symbol === '0' ? whole : symbol);
      copied = at + 2;
    }
    text.add(replacement.slice(copied));
    return;
  }
  const value =
    replacement instanceof Table
      ? index(replacement, matcher.capture(0, start, end))
      : first(callBack(replacement, matcher.captures(start, end)));
  const part = isTruthy(value) ? toBytes(value) : whole;
  if (part === undefined) throw errorHere(`invalid replacement value (a ${typeName(value)})`);
  text.add(part);
}

function gsub(args: Value[]): Results {
  const subject = stringAt(args, 0);
  const matcher = new Matcher(subject, stringAt(args, 1));
  const replacement = toBytes(args[2]) ?? args[2];
  const most = int32At(args, 3, subject.length + 1);
  if (!(typeof replacement === 'string' || replacement instanceof Table || isFunction(replacement))) {
    throw argumentError(2, 'string/function/table expected');
  }
  const text = new TextBuilder();
  let count = 0;
  let copied = 0;
  for (let at = 0; count < most && at <= subject.length; ) {
    spend(STEPS_PER_TRANSFORMED_BYTE);
    const end = matcher.matchAt(at);
    if (end !== NO_MATCH) {
      count++;
      text.add(subject.slice(copied, at));
      substitute(replacement, matcher, subject.slice(at, end), at, text);
      copied = end;
    }
    at = Math.max(end, at + 1);
    if (matcher.isAnchored) break;
  }
  text.add(subject.slice(copied));
  return [text.finish(), count];
}

export function stringLibrary(): Table {
  return library({
    byte,
    char,
    dump(args) {
      // There is no bytecode to dump.
      functionAt(args, 0);
      throw errorHere('unable to dump given function');
    },
    find,
    format,
    gfind: gmatch,
    gmatch,
    gsub,
    len: (args) => stringAt(args, 0).length,
    lower: (args) => changeCase(stringAt(args, 0), 'toLowerCase'),
    match,
    rep,
    reverse: (args) => transform(stringAt(args, 0), (bytes) => bytes.reverse()),
    sub: (args) => extracted(substring(stringAt(args, 0), integerAt(args, 1), integerAt(args, 2, -1))),
    upper: (args) => changeCase(stringAt(args, 0), 'toUpperCase'),
  });
}
