import { type Bytes, bytesFromText, bytesToText, quote } from '../base/bytes.js';

/** Control characters, and those that reorder or hide the text around them. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

function escaped(bytes: Bytes): string {
  return quote(bytes).slice(1, -1);
}

/** Text on one line, with nothing in it that a terminal would act on. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => escaped(bytesFromText(character)));
}

/** A key as printable text from which its bytes can be told: `\xff`, `\n`, and `\\` for a backslash. */
export function printableKey(key: Bytes): string {
  const text = bytesToText(key);
  return bytesFromText(text) === key ? printable(text.replaceAll('\\', '\\\\')) : key.replace(/[^ -[\]-~]/g, escaped);
}

export function shortened(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest)}...` : text;
}

/** Indented JSON in which, beyond what JSON demands, nothing is left raw that a terminal would act on. */
export function printableJson(value: unknown): string {
  const unit = (code: string): string => `\\u${code.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, undefined, 2).replace(UNPRINTABLE, (character) =>
    character === '\n' ? character : character.split('').map(unit).join(''),
  );
}
