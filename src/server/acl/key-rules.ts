import type { Bytes } from '../../base/bytes.js';
import { globMatches } from '../../base/glob.js';
import { InvalidRule, isOneWord } from './invalid-rule.js';

const READ = 1;
const WRITE = 2;
const PREFIXES = ['', '%R~', '%W~', '~'];
const NEEDS_OF_FLAG: Readonly<Record<string, number>> = { access: READ, insert: WRITE, update: WRITE, delete: WRITE };

/** Redis takes a lone `%R` for the empty pattern. */
const KEY_RULE = /^(?:~|%(RW?|WR?)(?:~|$))/i;

/** The keys that a selector may read and write. A pattern holds in every database. */
export class KeyRules {
  allowsAll = false;
  /** With READ, WRITE or both. */
  private patterns = new Map<Bytes, number>();

  copy(): KeyRules {
    const copy = new KeyRules();
    copy.allowsAll = this.allowsAll;
    copy.patterns = new Map(this.patterns);
    return copy;
  }

  get allowsReadingAll(): boolean {
    return this.allowsAll || ((this.patterns.get('*') ?? 0) & READ) !== 0;
  }

  /** `flags` are the key specification's. A command that neither returns nor changes data takes any pattern. */
  allows(key: Bytes, flags: readonly string[]): boolean {
    if (this.allowsAll) return true;
    const needed = flags.reduce((needs, flag) => needs | (NEEDS_OF_FLAG[flag] ?? 0), 0);
    for (const [pattern, granted] of this.patterns) {
      if ((granted & needed) === needed && globMatches(pattern, key)) return true;
    }
    return false;
  }

  startFrom(base: 'all' | 'none'): void {
    this.allowsAll = base === 'all';
    this.patterns.clear();
  }

  /** `rule` starts with `~` or `%`. */
  add(rule: Bytes): void {
    if (this.allowsAll) {
      throw new InvalidRule(
        "Adding a pattern after the * pattern (or the 'allkeys' flag) is not valid and does not have any effect. " +
          "Try 'resetkeys' to start with an empty list of patterns",
      );
    }
    const match = KEY_RULE.exec(rule);
    if (!match || !isOneWord(rule)) throw new InvalidRule();
    const [prefix, letters = 'RW'] = match;
    const granted = (/r/i.test(letters) ? READ : 0) | (/w/i.test(letters) ? WRITE : 0);
    const pattern = rule.slice(prefix.length);
    this.patterns.set(pattern, (this.patterns.get(pattern) ?? 0) | granted);
  }

  describe(): Bytes {
    if (this.allowsAll) return '~*';
    return Array.from(this.patterns, ([pattern, granted]) => PREFIXES[granted] + pattern).join(' ');
  }
}
