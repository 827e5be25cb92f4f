// `JSON.parse` will not do: cjson takes bytes, accepts more kinds of number, and has its own messages.
import { type Bytes, bytesFromText } from '../../base/bytes.js';
import { building, checkDepth, extracted, spend } from '../runtime/budget.js';
import { scanNumber } from '../runtime/numbers.js';
import { errorHere, type LuaError } from '../runtime/stack.js';
import { listTable, Table } from '../runtime/table.js';
import { NULL, type Value } from '../runtime/values.js';
import { ARRAY_MARK, type JsonSettings } from './cjson-settings.js';

const STEPS_PER_TOKEN = 12;
const STEPS_PER_ESCAPE = 3;
const PUNCTUATION: Record<string, string> = {
  '{': 'T_OBJ_BEGIN',
  '}': 'T_OBJ_END',
  '[': 'T_ARR_BEGIN',
  ']': 'T_ARR_END',
  ',': 'T_COMMA',
  ':': 'T_COLON',
  '\0': 'T_END',
};
const WORDS: [Bytes, string, Value][] = [
  ['true', 'T_BOOLEAN', true],
  ['false', 'T_BOOLEAN', false],
  ['null', 'T_NULL', NULL],
];
const ESCAPES: Record<string, Bytes> = { '"': '"', '\\': '\\', '/': '/', b: '\b', t: '\t', n: '\n', f: '\f', r: '\r' };
const NOT_SPACE = /[^ \t\r\n]|$/g;
const STRING_STOP = /["\\\0]/g;
const UNICODE_ESCAPE =
  /\\u([dD][89abAB][\da-fA-F]{2})\\u([dD][c-fC-F][\da-fA-F]{2})|\\u(?![dD][89a-fA-F])([\da-fA-F]{4})/y;
/** Numbers that C reads but JSON forbids. */
const LAX_NUMBER = /\+|-?(?:0[x\d]|inf|nan)/iy;

class Decoder {
  private readonly text: Bytes;
  private readonly settings: JsonSettings;
  private offset = 0;
  /** The current token's type or, if it is malformed, what is wrong with it. */
  private token = '';
  private tokenStart = 0;
  private tokenValue: Value = undefined;

  constructor(text: Bytes, settings: JsonSettings) {
    this.text = text;
    this.settings = settings;
  }

  document(): Value {
    this.advance();
    const value = this.value(1);
    if (this.advance() !== 'T_END') throw this.unexpected('the end');
    return value;
  }

  private unexpected(wanted: string): LuaError {
    return errorHere(`Expected ${wanted} but found ${this.token} at character ${this.tokenStart + 1}`);
  }

  private value(depth: number): Value {
    if (this.tokenValue !== undefined) return this.tokenValue;
    if (this.token !== 'T_OBJ_BEGIN' && this.token !== 'T_ARR_BEGIN') throw this.unexpected('value');
    if (depth > this.settings.decodeDepth) {
      throw errorHere(`Found too many nested data structures (${depth}) at character ${this.offset}`);
    }
    checkDepth(depth);
    return this.token === 'T_OBJ_BEGIN' ? this.object(depth) : this.array(depth);
  }

  /** After an item, moves to the next one and returns true, or returns false at the closing token. */
  private hasMore(closing: string, kind: string): boolean {
    if (this.advance() === closing) return false;
    if (this.token !== 'T_COMMA') throw this.unexpected(`comma or ${kind} end`);
    this.advance();
    return true;
  }

  private object(depth: number): Table {
    const table = new Table();
    for (let more = this.advance() !== 'T_OBJ_END'; more; more = this.hasMore('T_OBJ_END', 'object')) {
      if (this.token !== 'T_STRING') throw this.unexpected('object key string');
      const key = this.tokenValue;
      if (this.advance() !== 'T_COLON') throw this.unexpected('colon');
      this.advance();
      table.set(key, this.value(depth + 1));
    }
    return table;
  }

  private array(depth: number): Table {
    const items: Value[] = [];
    for (let more = this.advance() !== 'T_ARR_END'; more; more = this.hasMore('T_ARR_END', 'array')) {
      items.push(this.value(depth + 1));
    }
    const table = listTable(items);
    if (this.settings.marksArrays) {
      table.metatable = Table.of({ [ARRAY_MARK]: true });
      table.metatable.readonly = true;
    }
    return table;
  }

  private find(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.offset;
    return pattern.exec(this.text);
  }

  private advance(): string {
    spend(STEPS_PER_TOKEN);
    if (this.text[this.offset] <= ' ') this.offset = this.find(NOT_SPACE)!.index;
    this.tokenStart = this.offset;
    this.tokenValue = undefined;
    this.token = this.scan(this.text[this.offset] ?? '\0');
    return this.token;
  }

  private scan(character: Bytes): string {
    if (character === '"') return this.scanString();
    if (Object.hasOwn(PUNCTUATION, character)) {
      this.offset++;
      return PUNCTUATION[character];
    }
    for (const [word, token, value] of WORDS) {
      if (!this.text.startsWith(word, this.offset)) continue;
      this.offset += word.length;
      this.tokenValue = value;
      return token;
    }
    const isStrictStart = character === '-' || (character >= '0' && character <= '9');
    const isLax = this.find(LAX_NUMBER) !== null;
    if (!isStrictStart && !(isLax && this.settings.decodesInvalidNumbers)) return 'invalid token';
    const number = isLax && !this.settings.decodesInvalidNumbers ? undefined : scanNumber(this.text, this.offset);
    if (number === undefined) return 'invalid number';
    [this.tokenValue, this.offset] = number;
    return 'T_NUMBER';
  }

  private scanString(): string {
    let value = '';
    for (this.offset++; ; ) {
      STRING_STOP.lastIndex = this.offset;
      const index = STRING_STOP.test(this.text) ? STRING_STOP.lastIndex - 1 : this.text.length;
      const stop = this.text[index];
      value += this.text.slice(this.offset, index);
      this.offset = index;
      if (stop === '"') break;
      spend(STEPS_PER_ESCAPE);
      const decoded = stop === '\\' ? this.scanEscape() : undefined;
      if (decoded === undefined) {
        this.tokenStart = index;
        if (stop !== '\\') return 'unexpected end of string';
        return this.text[index + 1] === 'u' ? 'invalid unicode escape code' : 'invalid escape code';
      }
      value += decoded;
    }
    this.offset++;
    this.tokenValue = extracted(value);
    return 'T_STRING';
  }

  private scanEscape(): Bytes | undefined {
    const unicode = this.text[this.offset + 1] === 'u' ? this.find(UNICODE_ESCAPE) : null;
    this.offset += unicode?.[0].length ?? 2;
    if (unicode === null) return ESCAPES[this.text[this.offset - 1]];
    spend(STEPS_PER_TOKEN);
    const units = unicode.slice(1).filter(Boolean);
    return bytesFromText(units.map((hex) => String.fromCharCode(Number.parseInt(hex, 16))).join(''));
  }
}

export function decodeJson(text: Bytes, settings: JsonSettings): Value {
  spend(text.length);
  if (text.length >= 2 && (text[0] === '\0' || text[1] === '\0'))
    throw errorHere('JSON parser does not support UTF-16 or UTF-32');
  return building(() => new Decoder(text, settings).document());
}
