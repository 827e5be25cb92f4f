/**
 * A byte string: a JavaScript string in which each character is one byte (0 to 255).
 * It is immutable, compares bytewise with `<`, and takes a quarter of a `Uint8Array`'s memory for a typical key.
 */
export type Bytes = string;

/** The longest string that V8 can hold, 24 bytes short of Redis's default limit. */
export const LONGEST_TEXT = 2 ** 29 - 24;

const NON_ASCII = /[^\x00-\x7f]/;
/** Keeps `String.fromCharCode` well below any engine's limit on arguments. */
const CHUNK = 8192;
const LONGEST_LOOPED = 24;

/**
 * `text.charCodeAt(i)` runs five times slower once it has met several of V8's string shapes; calling this does not.
 * Each file that needs it has its own, since V8 does not treat an exported binding as a constant.
 */
const charCodeAt = String.prototype.charCodeAt;

const utf8Encoder = new TextEncoder();
const utf8Decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function isAscii(text: string): boolean {
  // Starting a regular expression costs more than looking at a short key.
  if (text.length > LONGEST_LOOPED) return !NON_ASCII.test(text);
  let everyCode = 0;
  for (let i = 0; i < text.length; i++) everyCode |= charCodeAt.call(text, i);
  return everyCode < 0x80;
}

export function bytesFromArray(array: Uint8Array): Bytes {
  if (array.length <= CHUNK) return Reflect.apply(String.fromCharCode, undefined, array);
  const chunks: Bytes[] = [];
  for (let start = 0; start < array.length; start += CHUNK) {
    chunks.push(bytesFromArray(array.subarray(start, start + CHUNK)));
  }
  return chunks.join('');
}

export function bytesToArray(bytes: Bytes): Uint8Array {
  const array = new Uint8Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) array[i] = bytes.charCodeAt(i);
  return array;
}

/** The UTF-8 bytes of `text`. ASCII text is its own byte string. */
export function bytesFromText(text: string): Bytes {
  return isAscii(text) ? text : bytesFromArray(utf8Encoder.encode(text));
}

/** Reads `bytes` as UTF-8; invalid sequences become U+FFFD. */
export function bytesToText(bytes: Bytes): string {
  return isAscii(bytes) ? bytes : utf8Decoder.decode(bytesToArray(bytes));
}

/** Lower-cases A to Z only. `toLowerCase` alone would also change the bytes 0xC0 to 0xDE. */
export function lowerCase(bytes: Bytes): Bytes {
  return isAscii(bytes) ? bytes.toLowerCase() : bytes.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** The bytes before the first NUL. Redis reads option words, and quotes arguments in errors, only that far. */
export function beforeNul(bytes: Bytes): Bytes {
  const end = bytes.indexOf('\0');
  return end < 0 ? bytes : bytes.slice(0, end);
}

/** An argument as Redis compares it with an option word such as `nx`. */
export function keyword(argument: Bytes): Bytes {
  return lowerCase(beforeNul(argument));
}

const ESCAPES: Record<string, string> = {
  '\\': '\\\\',
  '"': '\\"',
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
  '\x07': '\\a',
  '\b': '\\b',
};

/** Printable ASCII in double quotes, as MONITOR and redis-cli show a string. Safe to write to a terminal. */
export function quote(bytes: Bytes): string {
  const escaped = bytes.replace(
    /[^\x20-\x7e]|["\\]/g,
    (byte) => ESCAPES[byte] ?? `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
  return `"${escaped}"`;
}
