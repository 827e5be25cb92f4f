import type { Bytes } from '../../base/bytes.js';
import { checkDepth, spend, TextBuilder } from '../runtime/budget.js';
import { metamethod } from '../runtime/calls.js';
import { formatNumber } from '../runtime/numbers.js';
import { errorHere, type LuaError } from '../runtime/stack.js';
import { Table } from '../runtime/table.js';
import { isTruthy, NULL, typeName, type Value } from '../runtime/values.js';
import { ARRAY_MARK, type JsonSettings } from './cjson-settings.js';
import { escapeAll } from './escape.js';

const STEPS_PER_VALUE = 30;

function refusal(value: Value, reason: string): LuaError {
  return errorHere(`Cannot serialise ${typeName(value)}: ${reason}`);
}

/** As JavaScript would quote it, but cjson escapes two more characters. */
function quote(text: Bytes): Bytes {
  return escapeAll(JSON.stringify(text), /[/\x7f]/g, (character) => (character === '/' ? '\\/' : '\\u007f'));
}

function encodeNumber(value: number, { encodesInvalidNumbers, precision }: JsonSettings): Bytes {
  if (Number.isFinite(value)) return formatNumber(value, precision);
  if (encodesInvalidNumbers === false) throw refusal(value, 'must not be NaN or Inf');
  if (encodesInvalidNumbers === 'null') return 'null';
  return Number.isNaN(value) ? 'nan' : formatNumber(value);
}

/** The length of the array to write, or undefined to write an object. */
function arrayLength(table: Table, settings: JsonSettings): number | undefined {
  if (isTruthy(metamethod(table, ARRAY_MARK))) return table.length();
  let last = 0;
  let count = 0;
  for (const [key] of table.entries()) {
    if (typeof key !== 'number' || !Number.isInteger(key) || key < 1) return undefined;
    // cjson keeps the last index in a C `int`, so a table keyed by timestamps comes out as an object.
    if (key > last) last = key < 2 ** 31 ? key : -1;
    count++;
  }
  if (settings.sparseRatio > 0 && last > count * settings.sparseRatio && last > settings.sparseSafe) {
    if (settings.convertsSparse) return undefined;
    throw refusal(table, 'excessively sparse array');
  }
  return last > 0 ? last : undefined;
}

export function encodeJson(root: Value, settings: JsonSettings): Bytes {
  const output = new TextBuilder();

  function writeTable(table: Table, depth: number): void {
    if (depth > settings.encodeDepth) throw errorHere(`Cannot serialise, excessive nesting (${depth})`);
    checkDepth(depth);
    const length = arrayLength(table, settings);
    let separator = '';
    output.add(length === undefined ? '{' : '[');
    if (length === undefined) {
      for (const [key, value] of table.entries()) {
        if (typeof key !== 'string' && typeof key !== 'number')
          throw refusal(key, 'table key must be a number or string');
        output.add(`${separator}${quote(typeof key === 'string' ? key : encodeNumber(key, settings))}:`);
        write(value, depth);
        separator = ',';
      }
    } else {
      for (let i = 1; i <= length; i++) {
        if (i > 1) output.add(',');
        write(table.get(i), depth);
      }
    }
    output.add(length === undefined ? '}' : ']');
  }

  function write(value: Value, depth: number): void {
    spend(STEPS_PER_VALUE);
    if (value instanceof Table) writeTable(value, depth + 1);
    else if (typeof value === 'string') output.add(quote(value));
    else if (typeof value === 'number') output.add(encodeNumber(value, settings));
    else if (typeof value === 'boolean') output.add(String(value));
    else if (value === undefined || value === NULL) output.add('null');
    else throw refusal(value, 'type not supported');
  }

  write(root, 0);
  return output.finish();
}
