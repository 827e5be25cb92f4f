// What each operator means, metamethods included. Both evaluators come here for all but the plainest cases.
import { flattened } from '../../base/bytes.js';
import { ensureRoom } from '../../base/heap.js';
import { allocate, BYTES_MATCHED_PER_STEP, SIZES, spend } from './budget.js';
import { callBack, metamethod, operandError } from './calls.js';
import { toBytes, toNumber } from './numbers.js';
import { errorAt, type LuaError, type Site } from './stack.js';
import { Table } from './table.js';
import { first, isFunction, isTruthy, typeName, type Value } from './values.js';

const LONGEST_HANDLER_CHAIN = 100;
const BYTES_COMPARED_PER_STEP = 32;
const SHORTEST_FLATTENED = 256;
/** JavaScript appends to a string without copying it, so `s = s .. x` pays for only a share of `s`. */
const SHARE_PAID_ON_APPEND = 1 / 16;

export function index(object: Value, key: Value, site?: Site): Value {
  let current = object;
  for (let hops = 0; hops < LONGEST_HANDLER_CHAIN; hops++) {
    const value = current instanceof Table ? current.get(key) : undefined;
    if (value !== undefined) return value;
    const handler = metamethod(current, '__index');
    if (handler === undefined) {
      if (current instanceof Table) return undefined;
      throw operandError('index', current, site, hops === 0 ? site?.name : undefined);
    }
    if (isFunction(handler)) return first(callBack(handler, [current, key], site));
    current = handler;
  }
  throw errorAt(site, 'loop in gettable');
}

export function checkWritable(table: Table, site?: Site): void {
  if (table.readonly) throw errorAt(site, 'Attempt to modify a readonly table');
}

function checkKey(key: Value, site: Site | undefined): void {
  if (key === undefined) throw errorAt(site, 'table index is nil');
  if (Number.isNaN(key)) throw errorAt(site, 'table index is NaN');
}

export function rawSet(table: Table, key: Value, value: Value, site?: Site): void {
  checkWritable(table, site);
  checkKey(key, site);
  table.set(key, value);
}

export function setIndex(object: Value, key: Value, value: Value, site: Site): void {
  let current = object;
  for (let hops = 0; hops < LONGEST_HANDLER_CHAIN; hops++) {
    const handler = metamethod(current, '__newindex');
    if (current instanceof Table) {
      const isRaw = handler === undefined || current.get(key) !== undefined;
      if (isRaw) checkWritable(current, site);
      checkKey(key, site);
      if (isRaw) {
        current.set(key, value);
        return;
      }
    } else if (handler === undefined) throw operandError('index', current, site, hops === 0 ? site.name : undefined);
    if (isFunction(handler)) {
      callBack(handler, [current, key, value], site);
      return;
    }
    current = handler;
  }
  throw errorAt(site, 'loop in settable');
}

/** C's `pow`, which unlike `**` gives 1 for 1^NaN and (±1)^∞. */
export function power(base: number, exponent: number): number {
  return base === 1 || (base === -1 && Math.abs(exponent) === Infinity) ? 1 : base ** exponent;
}

const ARITHMETIC = {
  '+': { event: '__add', apply: (a: number, b: number): number => a + b },
  '-': { event: '__sub', apply: (a: number, b: number): number => a - b },
  '*': { event: '__mul', apply: (a: number, b: number): number => a * b },
  '/': { event: '__div', apply: (a: number, b: number): number => a / b },
  '%': { event: '__mod', apply: (a: number, b: number): number => a - Math.floor(a / b) * b },
  '^': { event: '__pow', apply: power },
  negate: { event: '__unm', apply: (a: number): number => -a },
};

export function arithmetic(operator: keyof typeof ARITHMETIC, a: Value, b: Value, site: Site): Value {
  const { event, apply } = ARITHMETIC[operator];
  const x = toNumber(a);
  const y = toNumber(b);
  if (x !== undefined && y !== undefined) return apply(x, y);
  const handler = metamethod(a, event) ?? metamethod(b, event);
  if (handler !== undefined) return first(callBack(handler, [a, b], site));
  const [culprit, name] = x === undefined ? [a, site.name] : [b, site.secondName];
  throw operandError('perform arithmetic on', culprit, site, name);
}

function joined(left: string, right: string): string {
  const length = left.length + right.length;
  allocate(SIZES.string + length);
  // Left in two halves, it would take its memory later, when nothing checks for room.
  return length < SHORTEST_FLATTENED ? left + right : flattened(left + right);
}

function appended(left: string, right: string): string {
  allocate(SIZES.string + right.length + Math.ceil(left.length * SHARE_PAID_ON_APPEND));
  ensureRoom(left.length + right.length);
  return left + right;
}

export function concatenate(a: Value, b: Value, site: Site, replacesLeft: boolean): Value {
  const left = toBytes(a);
  const right = toBytes(b);
  if (left !== undefined && right !== undefined) return replacesLeft ? appended(left, right) : joined(left, right);
  const handler = metamethod(a, '__concat') ?? metamethod(b, '__concat');
  if (handler !== undefined) return first(callBack(handler, [a, b], site));
  const [culprit, name] = left === undefined ? [a, site.name] : [b, site.secondName];
  throw operandError('concatenate', culprit, site, name);
}

export function lengthOf(value: Value, site: Site): number {
  if (typeof value === 'string') return value.length;
  if (value instanceof Table) return value.length();
  throw operandError('get length of', value, site, site.name);
}

/** The verdict of a comparison metamethod, which counts only if both operands have the same one. */
function askHandler(event: string, a: Value, b: Value, site: Site | undefined): boolean | undefined {
  const handler = metamethod(a, event);
  if (handler === undefined || handler !== metamethod(b, event)) return undefined;
  return isTruthy(first(callBack(handler, [a, b], site)));
}

export function rawEquals(a: Value, b: Value): boolean {
  if (typeof a === 'string' && typeof b === 'string' && a.length === b.length) {
    spend(Math.floor(a.length / BYTES_MATCHED_PER_STEP));
  }
  return a === b;
}

export function equals(a: Value, b: Value, site: Site): boolean {
  return rawEquals(a, b) || (a instanceof Table && b instanceof Table && askHandler('__eq', a, b, site) === true);
}

function orderError(a: Value, b: Value, site: Site | undefined): LuaError {
  const [left, right] = [typeName(a), typeName(b)];
  // Lua tells types apart by their third letter, so it takes a string and a thread for two of a kind.
  return errorAt(site, `attempt to compare ${left[2] === right[2] ? `two ${left} values` : `${left} with ${right}`}`);
}

export function lessThan(a: Value, b: Value, site?: Site): boolean {
  if (typeof a === 'number' && typeof b === 'number') return a < b;
  if (typeof a === 'string' && typeof b === 'string') {
    spend(Math.floor(Math.min(a.length, b.length) / BYTES_COMPARED_PER_STEP));
    return a < b;
  }
  const verdict = askHandler('__lt', a, b, site);
  if (verdict === undefined) throw orderError(a, b, site);
  return verdict;
}

export function lessOrEqual(a: Value, b: Value, site: Site): boolean {
  if (typeof a === 'number' && typeof b === 'number') return a <= b;
  if (typeof a === 'string' && typeof b === 'string') return !lessThan(b, a);
  const verdict = askHandler('__le', a, b, site);
  if (verdict !== undefined) return verdict;
  const opposite = askHandler('__lt', b, a, site);
  if (opposite === undefined) throw orderError(a, b, site);
  return !opposite;
}

export type BinaryOperator =
  '+' | '-' | '*' | '/' | '%' | '^' | '..' | 'append' | '==' | '~=' | '<' | '<=' | '>' | '>=';
export type UnaryOperator = '-' | '#' | 'not';

export function binary(operator: BinaryOperator, a: Value, b: Value, site: Site): Value {
  switch (operator) {
    case '..':
    case 'append':
      return concatenate(a, b, site, operator === 'append');
    case '==':
      return equals(a, b, site);
    case '~=':
      return !equals(a, b, site);
    case '<':
      return lessThan(a, b, site);
    case '<=':
      return lessOrEqual(a, b, site);
    case '>':
      return lessThan(b, a, site);
    case '>=':
      return lessOrEqual(b, a, site);
    default:
      return arithmetic(operator, a, b, site);
  }
}

export function unary(operator: UnaryOperator, value: Value, site: Site): Value {
  if (operator === 'not') return !isTruthy(value);
  return operator === '#' ? lengthOf(value, site) : arithmetic('negate', value, value, site);
}
