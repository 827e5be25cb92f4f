// `string.format`, which follows C's `printf`.
import { type Bytes, beforeNul } from '../../base/bytes.js';
import { spend, TextBuilder } from '../runtime/budget.js';
import {
  exponentNotation,
  fixedNotation,
  generalNotation,
  hasMinusSign,
  nonFiniteName,
  truncateUnsigned,
} from '../runtime/numbers.js';
import { errorHere } from '../runtime/stack.js';
import type { Value } from '../runtime/values.js';
import { argumentError, integerAt, numberAt, stringAt } from './arguments.js';
import { escapeAll } from './escape.js';

interface Directive {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  readonly conversion: string;
}

const DIRECTIVE = /%([-+ #0]*)(\d*)(?:\.(\d*))?(.?)/sy;
const STEPS_PER_DIRECTIVE = 200;
const QUOTED: Record<string, string> = { '\r': '\\r', '\0': '\\000' };

function pad({ flags, width }: Directive, prefix: string, body: Bytes, mayUseZeros = false): Bytes {
  if (flags.includes('-')) return (prefix + body).padEnd(width);
  if (mayUseZeros && flags.includes('0')) return prefix + body.padStart(width - prefix.length, '0');
  return (prefix + body).padStart(width);
}

function sign({ flags }: Directive, isNegative: boolean): string {
  if (isNegative) return '-';
  return flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
}

function formatInteger(directive: Directive, prefix: string, magnitude: bigint, radix: number): Bytes {
  const { precision, flags } = directive;
  let digits = (magnitude === 0n ? '' : magnitude.toString(radix)).padStart(precision ?? 1, '0');
  if (radix === 8 && flags.includes('#') && digits[0] !== '0') digits = `0${digits}`;
  return pad(directive, prefix, digits, precision === undefined);
}

function formatFloat(directive: Directive, value: number): Bytes {
  const { precision = 6, flags } = directive;
  const style = directive.conversion.toLowerCase();
  const prefix = sign(directive, hasMinusSign(value));
  if (!Number.isFinite(value)) return pad(directive, prefix, nonFiniteName(value));
  const keepsPoint = flags.includes('#');
  const notation = style === 'f' ? fixedNotation : style === 'e' ? exponentNotation : generalNotation;
  const digits = notation(Math.abs(value), precision, keepsPoint);
  return pad(directive, prefix, keepsPoint && !digits.includes('.') ? digits.replace(/e|$/, '.$&') : digits, true);
}

function convert(directive: Directive, args: Value[], position: number): Bytes {
  const { conversion, precision } = directive;
  switch (conversion) {
    case 'c':
      return beforeNul(pad(directive, '', String.fromCharCode(integerAt(args, position) & 0xff)));
    case 'd':
    case 'i': {
      const value = integerAt(args, position);
      return formatInteger(directive, sign(directive, value < 0), BigInt(Math.abs(value)), 10);
    }
    case 'o':
    case 'u':
      return formatInteger(directive, '', truncateUnsigned(numberAt(args, position)), conversion === 'o' ? 8 : 10);
    case 'x':
    case 'X': {
      const value = truncateUnsigned(numberAt(args, position));
      return formatInteger(directive, value !== 0n && directive.flags.includes('#') ? '0x' : '', value, 16);
    }
    case 'e':
    case 'E':
    case 'f':
    case 'g':
    case 'G':
      return formatFloat(directive, numberAt(args, position));
    case 'q':
      return `"${escapeAll(stringAt(args, position), /["\\\n\r\0]/g, (character) => QUOTED[character] ?? `\\${character}`)}"`;
    case 's': {
      const text = stringAt(args, position);
      // Only a long string bypasses C, and so survives a NUL.
      return precision === undefined && text.length >= 100
        ? text
        : pad(directive, '', beforeNul(text.slice(0, precision)));
    }
    default:
      throw errorHere(`invalid option '%${beforeNul(conversion)}' to 'format'`);
  }
}

export function format(args: Value[]): Bytes {
  const template = stringAt(args, 0);
  const text = new TextBuilder();
  let position = 0;
  let copied = 0;
  for (let at = template.indexOf('%'); at >= 0; at = template.indexOf('%', copied)) {
    spend(STEPS_PER_DIRECTIVE);
    text.add(template.slice(copied, at));
    DIRECTIVE.lastIndex = at;
    const [whole, flags, width, precision, conversion] = DIRECTIVE.exec(template)!;
    copied = at + whole.length;
    if (whole === '%%') {
      text.add('%');
      continue;
    }
    if (++position >= args.length) throw argumentError(position, 'no value');
    if (flags.length > 5) throw errorHere('invalid format (repeated flags)');
    if (width.length > 2 || precision?.length > 2) throw errorHere('invalid format (width or precision too long)');
    const directive = {
      flags,
      width: Number(width),
      precision: precision === undefined ? undefined : Number(precision),
      conversion,
    };
    const converted = convert(directive, args, position);
    text.add(conversion < 'a' ? converted.toUpperCase() : converted);
  }
  text.add(template.slice(copied));
  return text.finish();
}
