// A key's name turns up in logs, traces and dashboards, so it is a poor place for personal data or a secret.
// Every expression here is bounded, so that a search is linear.

import type { Bytes } from '../../base/bytes.js';
import type { PersonalData } from '../policy/policy.js';

/** Most names have none of these, and need no closer look. */
const ANY_SIGN = /[@%+.]|::|\d{10}|\d{3}[ -]\d{4}|\d{4}[ -]\d{3}|(?::[\da-f]{1,4}){7}/i;

/** An address from its @ on, also as a URL spells it. `logo@2x.png` is a picture, and `react@18.2.0-rc.next` a version. */
const DOMAIN =
  /(?<=[\w+\x80-\xff-])(?:@|%40)(?!\dx\.|\d{1,9}\.\d{1,9}\.\d)(?:[a-z0-9\x80-\xff-]{1,63}\.){1,8}[a-z]{2}/i;
const LOCAL_PART = /[\w.+'\x80-\xff-][\w.+'%\x80-\xff-]{0,63}(?=@|%40)/gi;

/**
 * Bare digits could be any id, so a phone number needs a country code, North America's grouping, or a word before it.
 * Ten or thirteen digits that start with 1 are a Unix time.
 */
const PHONE = anyOf(
  /(?<![a-z\d+/])(?:\+|%2B)(?!1\d{9}(?:\d{3})?(?!\d))[1-9](?:(?:[ -]?\(|\)[ -]?|[ -])?\d){8,14}(?![a-z\d]|\.\d)/,
  /(?<![a-z\d]|\d[.-])(?:1[ .-])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])[2-9]\d\d[.-]\d{4}(?![a-z\d]|[.-]\d)/,
  /(?<=(?<![a-z])(?:(?:user|customer|contact|by|cell|tele|mobile)?phone|tel|mobile|msisdn)s?(?:[_-]?(?:numbers?|num|no))?[:=_-]{1,3})(?!1\d{9}(?:\d{3})?(?!\d))\d{10,15}(?![a-z\d])/,
);

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const GROUP = String.raw`(?::[\da-f]{1,4})`;
/** Colons part a key too, so an IPv6 address must start as those in use do. `2024:01:15:10:30:00:1:2` is a time. */
const IPV6_START = String.raw`(?<![a-z\d])(?:200[1-3]|2[468][\da-f]{2}|2[ac][\da-f]{2}|fe80|f[cd][\da-f]{2})`;
const IP = anyOf(
  new RegExp(
    String.raw`(?<![a-z\d]|\d\.|(?<![a-z])(?:v|ver|version|build|release)[:=/_-])${OCTET}(?:\.${OCTET}){3}(?![a-z\d]|\.\d)`,
  ),
  new RegExp(String.raw`${IPV6_START}(?:${GROUP}{7}|(?:${GROUP}{1,6}|(?<=f...)):(?:${GROUP}{1,6}|:))(?![a-z\d])`),
);

/** A name and what joins it to its version, as in `MyLib-`, `Chrome/` and `pkg@`. */
const JOINED_NAME = /[a-z][a-z\d]*[ ./@_-]$/i;
const ABOUT_ADDRESSES =
  /(?<![a-z])(?:by|per|real|remote|client|user|rate|src|source|dst|dest)?(?:ip(?:v?4)?s?|addr(?:ess)?|host|client|peer|remote|from|visitor|user|geo|dns|rate|limit(?:er)?|throttle|login|attempts?|ban(?:ned)?|block(?:ed)?|(?:allow|deny|black|white|block)list).$/i;
/** `originIp`. Other words are not looked for inside a name, since `HttpClient` and `GenericHost` are packages. */
const ENDS_IN_IP = /[a-z](?:I[Pp](?:[Vv]?4)?s?|Addr(?:ess)?).$/;
const LONGEST_NAME = 32;
/** One public address in 500 starts with three numbers this small. Most versions do. */
const LARGEST_IN_A_VERSION = 30;

/** 14 to 16 digits, together or grouped as on a card, that are no fraction and no part of a longer id. */
const LONG_NUMBER =
  /(?<![a-z\d]|\d[.-])(?:\d{14,16}|\d{4}([ -])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?![a-z\d]|[.-]\d)/gi;
/** How the numbers of Visa, Mastercard, Discover, UnionPay and JCB start; then those of American Express and Diners Club. */
const ISSUED = /^(?:(?=\d{16}$)(?:4|5[1-5]|2[2-7]|6011|6[245]|35)|(?=\d{15}$)3[47]|(?=\d{14}$)3[068])/;

/**
 * Cards of 13 and 19 digits are rare, and ids of those lengths are common. Times in ms or ns and most snowflake ids
 * start with 1 or 2, as no such card does. Any other number of these lengths that is no card speaks for the rest being ids.
 */
const ID_LIKE_NUMBER =
  /(?<![a-z\d]|\d[.-])[3-9](?:\d{18}|\d{12}|\d{3}([ -])(?:\d{4}\1\d{4}\1(?:\d{4}\1\d{3}|\d)|\d{4}\1\d{5}|\d{3}\1\d{3}\1\d{3}))(?![a-z\d]|[.-]\d)/gi;
/** Only Visa has issued 13 digits. With 19 there are also Discover, UnionPay, JCB and Maestro. */
const RARELY_ISSUED =
  /^(?:4|(?=\d{19}$)(?:6011|62|64[4-9]|65|35(?:2[89]|[3-8])|50(?:18|20|38)|5893|6304|6759|676[1-3]))/;

/** `eyJ` is `{"` in base64. The header is followed by claims, or by the parts of an encrypted token. */
const JWT = /(?<![a-z\dA-Z])eyJ[\w-]{7,1000}\.(?:eyJ|[\w-]{0,1000}\.)[\w.-]*/g;

/** As in `Bearer%20eyJ` and `ip%3D10.0.0.1`, where its digits would else hide that a word starts. */
const ESCAPED_SEPARATOR = /%(?:2[026CF]|3[ADF]|5[BD]|7[BCD])/gi;

export interface Sighting {
  /** A `card-like` number is shaped like a card's, but is none. A `rare-card` has 13 or 19 digits. */
  kind: PersonalData | 'card-like' | 'rare-card' | 'rare-card-like';
  start: number;
  end: number;
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'gi');
}

/** Luhn's check, which every card's number passes, and one random number in ten. */
function hasCheckDigit(digits: string): boolean {
  const weighed = [...digits].reverse().map((digit, i) => Number(digit) * (1 + (i % 2)));
  return weighed.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

/** `MyLib-1.2.3.4` is a version, and `login-1.2.3.4` an address. No host's address ends in `.0.0`. */
function isVersion(text: string, before: string): boolean {
  const numbers = text.split('.').map(Number);
  if (numbers.length !== 4) return false;
  if (text.endsWith('.0.0')) return true;
  if (ABOUT_ADDRESSES.test(before) || ENDS_IN_IP.test(before)) return false;
  const isSmall = numbers[0] !== 10 && numbers.slice(0, 3).every((number) => number <= LARGEST_IN_A_VERSION);
  return JOINED_NAME.test(before) && (isSmall || numbers[3] === 0);
}

/** In order of their starts. */
export function personalDataIn(key: Bytes): Sighting[] {
  if (!ANY_SIGN.test(key)) return [];
  const sightings: Sighting[] = [];
  const spaced = key.replace(ESCAPED_SEPARATOR, '===');
  const find = (
    pattern: RegExp,
    kindOf: (text: string, start: number) => Sighting['kind'] | undefined,
    text = spaced,
  ): void => {
    for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
      const kind = kindOf(found[0], found.index);
      if (kind) sightings.push({ kind, start: found.index, end: pattern.lastIndex });
    }
  };
  if (DOMAIN.test(key)) find(LOCAL_PART, () => 'email', key);
  find(PHONE, () => 'phone');
  find(IP, (text, start) =>
    isVersion(text, spaced.slice(Math.max(0, start - LONGEST_NAME), start)) ? undefined : 'ip',
  );
  find(JWT, () => 'jwt');
  find(LONG_NUMBER, (text) => {
    const digits = text.replace(/\D/g, '');
    if (!ISSUED.test(digits)) return undefined;
    return hasCheckDigit(digits) ? 'card' : 'card-like';
  });
  // A phone number can have 13 digits too, and a key counts once.
  const taken = new Set(sightings.filter(({ kind }) => kind === 'phone').map(({ end }) => end));
  const hasCard = sightings.some(({ kind }) => kind === 'card');
  find(ID_LIKE_NUMBER, (text, start) => {
    if (taken.has(start + text.length)) return undefined;
    const digits = text.replace(/\D/g, '');
    if (!RARELY_ISSUED.test(digits) || !hasCheckDigit(digits)) return 'rare-card-like';
    return hasCard ? 'card' : 'rare-card';
  });
  return sightings.sort((a, b) => a.start - b.start);
}

function toHide(key: Bytes): Sighting[] {
  return personalDataIn(key).filter(({ kind }) => !kind.endsWith('-like'));
}

/** Where the first personal data starts, or else the key's length. */
export function personalDataStart(key: Bytes): number {
  return toHide(key)[0]?.start ?? key.length;
}

/** `user:a***@example.com`: a report must not spread what it warns of, and as a glob this still finds the key. */
export function maskPersonalData(key: Bytes): Bytes {
  let shown = '';
  let at = 0;
  for (const { start, end } of toHide(key)) {
    if (start >= at) shown += `${key.slice(at, start)}${key[start] < '\x80' ? key[start] : ''}***`;
    at = Math.max(at, end);
  }
  return shown + key.slice(at);
}
