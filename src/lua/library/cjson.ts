import type { Table } from '../runtime/table.js';
import { type NativeBody, NULL, type Value } from '../runtime/values.js';
import { argumentError, int32At, library, optionAt, stringAt } from './arguments.js';
import { decodeJson } from './cjson-decode.js';
import { encodeJson } from './cjson-encode.js';
import { defaultJsonSettings, type JsonSettings } from './cjson-settings.js';

const LARGEST_INT = 2 ** 31 - 1;

/** Reads a new value for a setting from one argument, and names the setting. */
type Option = [name: keyof JsonSettings, read: (args: Value[], position: number) => Value];

function integer(name: keyof JsonSettings, lowest: number, highest = LARGEST_INT): Option {
  const read = (args: Value[], position: number): Value => {
    const value = int32At(args, position);
    if (value < lowest || value > highest) throw argumentError(0, `expected integer between ${lowest} and ${highest}`);
    return value;
  };
  return [name, read];
}

function toggle(name: keyof JsonSettings, words = ['off', 'on']): Option {
  const read = (args: Value[], position: number): Value => {
    if (typeof args[position] === 'boolean') return args[position];
    const word = optionAt(args, position, words);
    return word === 'null' ? word : word === 'on';
  };
  return [name, read];
}

/** A function that changes the settings that it is given values for, and returns them all. */
function accessor(settings: Record<keyof JsonSettings, Value>, ...options: Option[]): NativeBody {
  return (args) => {
    if (args.length > options.length) throw argumentError(options.length, 'found too many arguments');
    return options.map(([name, read], position) => {
      if (args[position] !== undefined) settings[name] = read(args, position);
      return settings[name];
    });
  };
}

function checkOneArgument(args: Value[]): Value[] {
  if (args.length !== 1) throw argumentError(0, 'expected 1 argument');
  return args;
}

/** Each copy of the library has settings of its own. */
export function cjsonLibrary(): Table {
  const settings = defaultJsonSettings();
  return library({
    encode: (args) => encodeJson(checkOneArgument(args)[0], settings),
    decode: (args) => decodeJson(stringAt(checkOneArgument(args), 0), settings),
    encode_sparse_array: accessor(
      settings,
      toggle('convertsSparse'),
      integer('sparseRatio', 0),
      integer('sparseSafe', 0),
    ),
    encode_max_depth: accessor(settings, integer('encodeDepth', 1)),
    decode_max_depth: accessor(settings, integer('decodeDepth', 1)),
    decode_array_with_array_mt: accessor(settings, toggle('marksArrays')),
    encode_number_precision: accessor(settings, integer('precision', 1, 14)),
    encode_keep_buffer: accessor(settings, toggle('keepsBuffer')),
    encode_invalid_numbers: accessor(settings, toggle('encodesInvalidNumbers', ['off', 'on', 'null'])),
    decode_invalid_numbers: accessor(settings, toggle('decodesInvalidNumbers')),
    new: cjsonLibrary,
    null: NULL,
    _NAME: 'cjson',
    _VERSION: '2.1.0',
  });
}
