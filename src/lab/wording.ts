import type { ConvertibleType, KeyList } from './events.js';

/** Made at first use, since the first one in a process is slow to make. */
let numbers: Intl.NumberFormat | undefined;

export function figure(value: number): string {
  numbers ??= new Intl.NumberFormat('en-US');
  return numbers.format(value);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const;
/** Up to here, a number of seconds is easy to picture. */
const LONGEST_IN_SECONDS = 120_000;

/** `500 ms`, `90 s` or `23 h 59 min 59 s` */
export function span(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  const parts: string[] = [];
  let rest = ms;
  for (const [unit, length] of ms > LONGEST_IN_SECONDS ? UNITS : []) {
    if (rest >= length) parts.push(`${figure(Math.floor(rest / length))} ${unit}`);
    rest %= length;
  }
  if (rest > 0) parts.push(`${figure(rest / 1000)} s`);
  return parts.join(' ');
}

/** `left` is in ms, and below 0 once the deadline has passed. */
export function timeLeft(left: number): string {
  return left < 0 ? `dead for ${span(-left)}` : `${span(left)} left`;
}

export const ELEMENT_NAMES: Record<ConvertibleType, string> = {
  hash: 'field',
  set: 'member',
  zset: 'member',
  list: 'element',
};

/** `a listpack`, `an intset` or `a hash table` */
export function encodingName(encoding: string): string {
  return encoding === 'intset' ? 'an intset' : `a ${encoding === 'hashtable' ? 'hash table' : encoding}`;
}

/** The low `bits` bits of a number. */
export function binary(value: number, bits: number): string {
  return (value >>> 0)
    .toString(2)
    .padStart(32, '0')
    .slice(32 - bits);
}

export function backwards(digits: string): string {
  return [...digits].reverse().join('');
}

/** `"a", "b" and 3 more` */
export function named({ count, keys }: KeyList): string {
  const names = keys.map((key) => `"${key}"`);
  if (count > keys.length) names.push(`${figure(count - keys.length)} more`);
  return names.length < 2 ? names.join('') : `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
}

/** Someone else's text, with the characters spelt out that a terminal would act on or that reorder their neighbours. */
export function inert(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069\ufffe\uffff\p{Cs}]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, '0')}`;
  });
}
