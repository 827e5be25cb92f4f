import { type Bytes, bytesFromText } from '../../base/bytes.js';
import { escapePattern } from '../escape-pattern.js';
import { Mistake, quoted } from './mistake.js';
import { PART, type Placeholder, REST, readPlaceholder } from './placeholders.js';

const PLACEHOLDER = /<([^<>]*)>/;
/** With more ways to choose than this, a pattern's choices are taken for any part. */
const MOST_COMBINATIONS = 64;

function literalBytes(text: string): Bytes {
  const stray = /[<>*]|\\(?!x[0-9a-f]{2})/i.exec(text)?.[0];
  if (stray === undefined) {
    return bytesFromText(text).replace(/\\x(..)/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  }
  const cause = {
    '*': 'a pattern is not a glob: use <id> for one part, or a final <rest...> for several',
    '\\': 'a backslash must start a byte such as \\xff',
  }[stray];
  const code = stray.charCodeAt(0).toString(16);
  throw new Mistake(`${cause ?? `a ${stray} has no partner`}. For the character ${stray} itself, write \\x${code}`);
}

/** One way to fit the start of a name: where a placeholder's text lies, and how the name was fitted up to there. */
interface Fit {
  start: number;
  end: number;
  before: Fit | undefined;
}

/** A family's key names: literals, with a placeholder between each two. */
export class Grammar {
  readonly literals: Bytes[];
  readonly placeholders: Placeholder[];

  constructor(pattern: string) {
    if (/^[“‘]/.test(pattern)) throw new Mistake(`${pattern[0]} is no quotation mark here. Use a straight one`);
    const parts = pattern.split(PLACEHOLDER);
    this.literals = parts.filter((_, i) => i % 2 === 0).map(literalBytes);
    const texts = parts.filter((_, i) => i % 2 === 1);
    this.placeholders = texts.map((text, i) => {
      const placeholder = readPlaceholder(text);
      if (i === texts.length - 1) return placeholder;
      if (this.literals[i + 1] === '') throw new Mistake(`nothing marks where ${quoted(`<${text}>`)} ends`);
      if (placeholder.form === REST) throw new Mistake(`only the last placeholder can be like ${quoted(`<${text}>`)}`);
      return placeholder;
    });
  }

  /** Equal for two grammars that differ only in their placeholders' names. */
  get shape(): string {
    return JSON.stringify([this.literals, this.placeholders.map(({ form }) => form.specimens)]);
  }

  /** Names that stand for all of its names: a grammar that matches a specimen matches every name that it stands for. */
  specimens(): Bytes[] {
    return this.combinations('specimens', this.literals);
  }

  /** Globs that fit all its names. They may fit more, since a glob's `*` takes colons. */
  globs(): Bytes[] {
    return this.combinations('globs', this.literals.map(escapePattern));
  }

  matches(key: Bytes): boolean {
    return this.placeholders.length === 0 ? key === this.literals[0] : this.fit(key) !== undefined;
  }

  /** The text of each placeholder in a name that matches. */
  partsOf(key: Bytes): Bytes[] {
    const parts: Bytes[] = [];
    for (let fit = this.fit(key); fit; fit = fit.before) parts.unshift(key.slice(fit.start, fit.end));
    return parts;
  }

  /** The name that has these texts for its placeholders. */
  nameWith(parts: readonly Bytes[]): Bytes {
    return this.literals.reduce((name, literal, i) => name + parts[i - 1] + literal);
  }

  private combinations(kind: 'specimens' | 'globs', literals: Bytes[]): Bytes[] {
    let texts = [literals[0]];
    for (const [i, { form }] of this.placeholders.entries()) {
      const endings = (texts.length * form[kind].length > MOST_COMBINATIONS ? PART : form)[kind];
      texts = texts.flatMap((text) => endings.map((ending) => text + ending + literals[i + 1]));
    }
    return texts;
  }

  /** Follows every way at once, from left to right, so that no placeholder tries a place twice. */
  private fit(key: Bytes): Fit | undefined {
    const { literals, placeholders } = this;
    if (!key.startsWith(literals[0]) || !key.endsWith(literals[literals.length - 1])) return undefined;
    let fits: (Fit | undefined)[] = [undefined];
    for (let i = 0; i < placeholders.length && fits.length > 0; i++) fits = this.fitPlaceholder(key, i, fits);
    return fits[0];
  }

  /** The ways to go on by one placeholder and the literal after it, in order of their ends. */
  private fitPlaceholder(key: Bytes, index: number, earlier: (Fit | undefined)[]): Fit[] {
    const { form } = this.placeholders[index];
    const literal = this.literals[index + 1];
    const nextForm = this.placeholders[index + 1]?.form;
    const canEndAt = (end: number): boolean =>
      nextForm ? key.startsWith(literal, end) : end === key.length - literal.length;
    const fits: Fit[] = [];
    let tried = 0;
    for (const before of earlier) {
      const start = (before?.end ?? 0) + this.literals[index].length;
      if ('lengthsAt' in form) {
        for (const length of form.lengthsAt(key, start)) {
          if (canEndAt(start + length)) fits.push({ start, end: start + length, before });
        }
        continue;
      }
      for (tried = Math.max(tried, start); tried < key.length && form.takes(key[tried]); ) {
        if (!canEndAt(++tried)) continue;
        fits.push({ start, end: tried, before });
        // A placeholder that takes any part can take up the slack, so the first end is as good as any later one.
        if (nextForm === PART || nextForm === REST) break;
      }
    }
    if ('takes' in form) return fits;
    return fits.sort((a, b) => a.end - b.end).filter(({ end }, i) => end !== fits[i - 1]?.end);
  }
}

/** One glob that fits the names of all these grammars. Undefined if they have no start in common. */
export function globFor(grammars: readonly Grammar[]): Bytes | undefined {
  const globs = [...new Set(grammars.flatMap((grammar) => grammar.globs()))].sort();
  if (globs.length === 1) return globs[0];
  // What the first and the last in order share, they all do.
  const [first, last] = [globs[0], globs.at(-1)!];
  let shared = 0;
  while (shared < first.length && first[shared] === last[shared]) shared++;
  // Up to the first wildcard, and never half of an escape.
  const [start] = /^(?:\\.|[^\\*?[])*/s.exec(first.slice(0, shared))!;
  return start === '' ? undefined : `${start}*`;
}
