import { type Normaliser, sortItems, sortPage, typesOnly } from '../support/normalise.js';
import { type Frame, isError, type Plain, plain } from '../support/resp.js';
import type { Config } from '../support/target.js';
import type { Words } from './words.js';

export { many, pick } from './words.js';

/** Whether two replies agree, given that the two clocks may have been `skewMs` apart. */
export type Agreement = (ours: Frame, theirs: Frame, skewMs: number) => boolean;

export interface FullRule {
  readonly template: string;
  /** For replies that are not identical. Applies to the template's first command. */
  readonly agree?: Agreement;
  readonly weight?: number;
  readonly verbatim?: boolean;
  readonly neverQueued?: boolean;
}

export type Rule = string | FullRule;

export interface Grammar {
  readonly rules: readonly Rule[];
  /** Commands that make this family's values. They open its sequences, and appear in those of other families. */
  readonly creates?: readonly string[];
  /** Its own arguments: `pick(usual, awkward)`, `many` for long runs, or any fast-check arbitrary of strings. */
  readonly words?: Words;
  /** Settings for half of the sequences, to bring encoding limits within reach of a few commands. */
  readonly smallConfig?: Config;
}

export function fullRule(rule: Rule): FullRule {
  return typeof rule === 'string' ? { template: rule } : rule;
}

export function sameFrame(a: Frame | undefined, b: Frame | undefined): boolean {
  if (!a || !b || a.type !== b.type || a.text !== b.text || a.items?.length !== b.items?.length) return false;
  return !a.items || a.items.every((item, index) => sameFrame(item, b.items![index]));
}

/** Compares with a function of your own. Errors are always compared exactly. */
export function agreeing(rule: Rule, agree: Agreement): FullRule {
  return {
    ...fullRule(rule),
    agree: (ours, theirs, skewMs) => !isError(ours) && !isError(theirs) && agree(ours, theirs, skewMs),
  };
}

function normalised(rule: Rule, normalise: Normaliser): FullRule {
  return agreeing(rule, (ours, theirs) => sameFrame(normalise(ours), normalise(theirs)));
}

function sorted(rule: Rule, size: number): FullRule {
  const sort = /^\w?SCAN\b/.test(fullRule(rule).template) ? sortPage : sortItems;
  return normalised(rule, (reply) => sort(reply, size));
}

/** For replies in hash-table order, as is `unorderedPairs`. */
export function unordered(rule: Rule): FullRule {
  return sorted(rule, 1);
}

export function unorderedPairs(rule: Rule): FullRule {
  return sorted(rule, 2);
}

/**
 * For random replies: the structure and wire types must agree. After a random write, delete the key, as in
 * `SPOP key ; SCARD $1 ; DEL $1`.
 */
export function shape(rule: Rule): FullRule {
  return normalised(rule, typesOnly);
}

export function custom(rule: Rule, summarise: (reply: Plain) => unknown): FullRule {
  return normalised(rule, (reply) => ({ type: reply.type, text: String(summarise(plain(reply))) }));
}

/** For times: integers that are not negative may differ by as much as the two clocks did. */
export function timed(rule: Rule, unit: 'seconds' | 'milliseconds'): FullRule {
  const close: Agreement = (ours, theirs, skewMs) => {
    if (ours.items && ours.type === theirs.type && ours.items.length === theirs.items?.length) {
      return ours.items.every((item, index) => close(item, theirs.items![index], skewMs));
    }
    if (![ours, theirs].every(({ type, text }) => type === ':' && text![0] !== '-')) return sameFrame(ours, theirs);
    const gap = Math.abs(Number(BigInt(ours.text!) - BigInt(theirs.text!)));
    return gap <= Math.ceil(unit === 'seconds' ? skewMs / 1000 : skewMs);
  };
  return agreeing(rule, close);
}

/** Never drops, adds or swaps this rule's arguments. For a command that could then be unsafe, as with a huge count. */
export function verbatim(rule: Rule): FullRule {
  return { ...fullRule(rule), verbatim: true };
}

/** Leaves the command out whenever its client is inside MULTI. */
export function neverQueued(rule: Rule): FullRule {
  return { ...fullRule(rule), neverQueued: true };
}

/** Makes a rule that many times as likely as a plain one. Fractions down to 0.1 work. */
export function weighted(weight: number, rule: Rule): FullRule {
  return { ...fullRule(rule), weight };
}
