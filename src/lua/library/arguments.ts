// How library functions read their arguments. Positions count from 0 here and from 1 in messages.
import type { Bytes } from '../../base/bytes.js';
import { toBytes, toNumber, truncate } from '../runtime/numbers.js';
import { errorHere, type LuaError, running } from '../runtime/stack.js';
import { Table } from '../runtime/table.js';
import { isFunction, type LuaFunction, Native, type NativeBody, typeName, type Value } from '../runtime/values.js';

/** The most values that Lua lets one library call hold. */
export const MOST_STACK_VALUES = 8000;

/** A table of library functions and constants. */
export function library(members: Record<string, NativeBody | Value>, table = new Table()): Table {
  for (const [name, member] of Object.entries(members)) {
    table.set(name, typeof member === 'function' ? new Native(member) : member);
  }
  return table;
}

/** Names the function as the calling script did. */
export function argumentError(position: number, problem: Bytes): LuaError {
  const { name } = running.frame.site;
  const number = name?.kind === 'method' ? position : position + 1;
  if (name?.kind === 'method' && number === 0) return errorHere(`calling '${name.text}' on bad self (${problem})`);
  return errorHere(`bad argument #${number} to '${name?.text ?? '?'}' (${problem})`);
}

function typeError(args: Value[], position: number, expected: string): LuaError {
  const actual = position < args.length ? typeName(args[position]) : 'no value';
  return argumentError(position, `${expected} expected, got ${actual}`);
}

export function anyAt(args: Value[], position: number): Value {
  if (position >= args.length) throw argumentError(position, 'value expected');
  return args[position];
}

export function stringAt(args: Value[], position: number, fallback?: Bytes): Bytes {
  const text = toBytes(args[position] ?? fallback);
  if (text === undefined) throw typeError(args, position, 'string');
  return text;
}

export function numberAt(args: Value[], position: number, fallback?: number): number {
  const number = toNumber(args[position] ?? fallback);
  if (number === undefined) throw typeError(args, position, 'number');
  return number;
}

export function integerAt(args: Value[], position: number, fallback?: number): number {
  return truncate(numberAt(args, position, fallback));
}

/** An argument that Lua keeps in a C `int`, so that it wraps at 32 bits. */
export function int32At(args: Value[], position: number, fallback?: number): number {
  return integerAt(args, position, fallback) | 0;
}

export function tableAt(args: Value[], position: number): Table {
  const table = args[position];
  if (!(table instanceof Table)) throw typeError(args, position, 'table');
  return table;
}

export function functionAt(args: Value[], position: number): LuaFunction {
  const value = args[position];
  if (!isFunction(value)) throw typeError(args, position, 'function');
  return value;
}

export function optionAt(args: Value[], position: number, options: readonly string[], fallback?: string): string {
  const option = stringAt(args, position, fallback);
  if (!options.includes(option)) throw argumentError(position, `invalid option '${option}'`);
  return option;
}
