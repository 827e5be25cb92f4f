import { spend, TextBuilder } from '../runtime/budget.js';
import { callBack } from '../runtime/calls.js';
import { toBytes } from '../runtime/numbers.js';
import { lessThan, rawSet } from '../runtime/operations.js';
import { errorHere } from '../runtime/stack.js';
import type { Table } from '../runtime/table.js';
import { first, isTruthy, NO_RESULTS, type Results, typeName, type Value } from '../runtime/values.js';
import { functionAt, int32At, library, stringAt, tableAt } from './arguments.js';

const STEPS_PER_MOVE = 3;
const STEPS_PER_JOINED_ITEM = 16;

function concat(args: Value[]): Value {
  const separator = stringAt(args, 1, '');
  const table = tableAt(args, 0);
  const start = int32At(args, 2, 1);
  const end = int32At(args, 3, table.length());
  const text = new TextBuilder();
  for (let i = start; i <= end; i++) {
    spend(STEPS_PER_JOINED_ITEM);
    const item = toBytes(table.get(i));
    if (item === undefined)
      throw errorHere(`invalid value (${typeName(table.get(i))}) at index ${i} in table for 'concat'`);
    text.add(i < end ? item + separator : item);
  }
  return text.finish();
}

function insert(args: Value[]): Results {
  const table = tableAt(args, 0);
  if (args.length !== 2 && args.length !== 3) throw errorHere("wrong number of arguments to 'insert'");
  const end = table.length() + 1;
  const position = args.length === 2 ? end : int32At(args, 1);
  spend(Math.max(0, end - position) * STEPS_PER_MOVE);
  for (let i = end; i > position; i--) rawSet(table, i, table.get(i - 1));
  rawSet(table, position, args[args.length - 1]);
  return NO_RESULTS;
}

function remove(args: Value[]): Results {
  const table = tableAt(args, 0);
  const end = table.length();
  const position = int32At(args, 1, end);
  if (position < 1 || position > end) return NO_RESULTS;
  const removed = table.get(position);
  spend((end - position) * STEPS_PER_MOVE);
  for (let i = position; i < end; i++) rawSet(table, i, table.get(i + 1));
  rawSet(table, end, undefined);
  return removed;
}

/** Quicksort around a median of three. It is not stable, so it must move items as Lua's does for ties to agree. */
function sort(args: Value[]): Results {
  const table = tableAt(args, 0);
  const comparison = args[1] === undefined ? undefined : functionAt(args, 1);
  const precedes = (a: Value, b: Value): boolean => {
    spend(2 * STEPS_PER_MOVE);
    return comparison === undefined ? lessThan(a, b) : isTruthy(first(callBack(comparison, [a, b])));
  };
  const swap = (i: number, j: number): void => {
    const held = table.get(i);
    rawSet(table, i, table.get(j));
    rawSet(table, j, held);
  };
  const order = (i: number, j: number): boolean => {
    const isReversed = precedes(table.get(j), table.get(i));
    if (isReversed) swap(i, j);
    return isReversed;
  };
  const partition = (low: number, high: number, middle: number): number => {
    const pivot = table.get(middle);
    swap(middle, high - 1);
    let i = low;
    for (let j = high - 1; ; swap(i, j)) {
      while (precedes(table.get(++i), pivot)) if (i > high) throw errorHere('invalid order function for sorting');
      while (precedes(pivot, table.get(--j))) if (j < low) throw errorHere('invalid order function for sorting');
      if (j < i) break;
    }
    swap(high - 1, i);
    return i;
  };
  const sortRange = (from: number, to: number): void => {
    for (let low = from, high = to; low < high; ) {
      order(low, high);
      if (high - low === 1) return;
      const middle = (low + high) >>> 1;
      if (!order(low, middle)) order(middle, high);
      if (high - low === 2) return;
      const split = partition(low, high, middle);
      // Recursing only into the smaller side keeps the depth logarithmic.
      if (split - low < high - split) {
        sortRange(low, split - 1);
        low = split + 1;
      } else {
        sortRange(split + 1, high);
        high = split - 1;
      }
    }
  };
  sortRange(1, table.length());
  return NO_RESULTS;
}

/** Calls the second argument on each entry until it returns something. */
function visit(entries: Iterable<Value[]>, args: Value[]): Results {
  const visitor = functionAt(args, 1);
  for (const entry of entries) {
    const result = first(callBack(visitor, entry));
    if (result !== undefined) return result;
  }
  return NO_RESULTS;
}

function* listEntries(table: Table): Generator<Value[]> {
  for (let i = 1, end = table.length(); i <= end; i++) yield [i, table.get(i)];
}

export function tableLibrary(): Table {
  return library({
    concat,
    foreach: (args) => visit(tableAt(args, 0).entries(), args),
    foreachi: (args) => visit(listEntries(tableAt(args, 0)), args),
    getn: (args) => tableAt(args, 0).length(),
    maxn(args) {
      let largest = 0;
      for (const [key] of tableAt(args, 0).entries()) if (typeof key === 'number' && key > largest) largest = key;
      return largest;
    },
    insert,
    remove,
    setn(args) {
      tableAt(args, 0);
      throw errorHere("'setn' is obsolete");
    },
    sort,
  });
}
