import { type Bytes, beforeNul } from '../../base/bytes.js';
import { globMatches } from '../../base/glob.js';
import { InvalidRule, isOneWord } from './invalid-rule.js';

/** The channels that a selector may publish and subscribe to. */
export class ChannelRules {
  allowsAll = false;
  patterns = new Set<Bytes>();

  copy(): ChannelRules {
    const copy = new ChannelRules();
    copy.allowsAll = this.allowsAll;
    copy.patterns = new Set(this.patterns);
    return copy;
  }

  /** Nobody works out whether one glob lies within another: a subscriber's pattern must be spelt as a rule is. */
  allows(name: Bytes, isPattern: boolean): boolean {
    if (this.allowsAll) return true;
    if (isPattern) return this.patterns.has(beforeNul(name));
    for (const pattern of this.patterns) if (globMatches(pattern, name)) return true;
    return false;
  }

  startFrom(base: 'all' | 'none'): void {
    this.allowsAll = base === 'all';
    this.patterns.clear();
  }

  add(pattern: Bytes): void {
    if (this.allowsAll) {
      throw new InvalidRule(
        "Adding a pattern after the * pattern (or the 'allchannels' flag) is not valid and does not have any effect. " +
          "Try 'resetchannels' to start with an empty list of channels",
      );
    }
    if (!isOneWord(pattern)) throw new InvalidRule();
    this.patterns.add(pattern);
  }

  describe(): Bytes {
    return this.allowsAll ? '&*' : Array.from(this.patterns, (pattern) => `&${pattern}`).join(' ');
  }
}
