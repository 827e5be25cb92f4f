import type { Bytes } from '../../base/bytes.js';
import { Grammar } from '../policy/grammar.js';
import type { Policy } from '../policy/policy.js';
import { readShare, readSize } from '../policy/quantities.js';
import { printableKey } from '../printable.js';
import { maskEmails } from './email.js';
import { findingsOf } from './findings.js';
import type { KeyFacts } from './inspector.js';
import { Prefixes } from './prefixes.js';
import type { FamilyReport, Finding } from './report.js';
import { SlotLoads } from './skew.js';
import type { Eviction } from './surroundings.js';
import { Tally } from './tally.js';
import { counted, percent } from './wording.js';

const LONGEST_EXAMPLE = 200;
/** How much of a private name is shown beyond its family's prefix: enough to search by. */
const HINT = 2;

/** Sorts keys into a policy's families, and the rest by prefix. It keeps totals and a few examples, never the keys. */
export class Ledger {
  keys = 0;
  private readonly hasPolicy: boolean;
  private readonly slotShare: number;
  private readonly families: { grammar: Grammar; tally: Tally }[];
  private readonly prefixes: Prefixes;
  private readonly slots = new SlotLoads();

  constructor(policy: Policy | undefined) {
    const keyBytes = readSize(policy?.limits?.keyBytes ?? '1MB');
    this.hasPolicy = policy !== undefined;
    this.slotShare = readShare(policy?.limits?.slotShare ?? '10%');
    this.prefixes = new Prefixes(keyBytes);
    this.families = (policy?.families ?? []).map((family) => ({
      grammar: new Grammar(family.pattern),
      tally: new Tally(keyBytes, family),
    }));
  }

  add(facts: KeyFacts): void {
    this.keys++;
    (this.familyOf(facts.key)?.tally ?? this.prefixes.tallyFor(facts.key)).add(facts);
    this.slots.add(facts.key);
  }

  close(evictions: Eviction[]): { families: FamilyReport[]; findings: Finding[] } {
    const declared = this.families.map(({ tally }): [string, Tally] => [tally.rules!.name, tally]);
    const groups = [...declared, ...this.prefixes.groups()];
    const families = groups.map(([name, tally]) => tally.summary(name));
    const setting = { hasPolicy: this.hasPolicy, evictions, show: (key: Bytes) => this.show(key) };
    const findings = groups.flatMap(([, tally], i) => findingsOf(tally, families[i], setting));
    return { families, findings: [...findings, ...this.skew()] };
  }

  private familyOf(key: Bytes): (typeof this.families)[number] | undefined {
    for (const family of this.families) if (family.grammar.matches(key)) return family;
    return undefined;
  }

  /** How many of the key's bytes a report may quote. */
  private shownLength(key: Bytes): number {
    const family = this.familyOf(key);
    const privacy = family?.tally.rules?.privacy;
    if (privacy !== 'personal' && privacy !== 'secret') return key.length;
    const { prefixLength } = family!.grammar;
    return prefixLength + Math.min(HINT, (key.length - prefixLength) >> 2);
  }

  private show(key: Bytes): string {
    const length = this.shownLength(key);
    const masked = length < key.length ? `${key.slice(0, length)}***` : maskEmails(key);
    return printableKey(masked.length > LONGEST_EXAMPLE ? `${masked.slice(0, LONGEST_EXAMPLE)}***` : masked);
  }

  private skew(): Finding[] {
    return this.slots.above(this.slotShare * this.keys).map(({ slot, keys, tag, example }) => {
      const braced = `{${tag}}`;
      const isPrivate = example.indexOf(braced) + braced.length > this.shownLength(example);
      const cause = isPrivate ? 'a hash tag' : `the hash tag ${this.show(braced)}`;
      return {
        kind: 'slot-skew',
        severity: this.hasPolicy ? 'violation' : 'warning',
        family: null,
        keys,
        message: `${counted(keys, 'key')} (${percent(keys / this.keys)} of all) sent to slot ${slot} by ${cause}`,
        examples: [this.show(example)],
      };
    });
  }
}
