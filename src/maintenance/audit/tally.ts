import { type Family, PERSONAL_DATA } from '../policy/policy.js';
import { keyBudget } from '../policy/quantities.js';
import type { KeyLimits, Rules } from '../policy/rules.js';
import { Histogram } from './histogram.js';
import { type KeyFacts, NO_TTL } from './inspector.js';
import type { Sighting } from './personal-data.js';
import type { FamilyReport } from './report.js';
import { Sample } from './sample.js';
import { findWaves } from './waves.js';

const SAMPLES = [
  'all',
  'persistent',
  'expiring',
  'tooLong',
  'mistyped',
  'big',
  'longName',
  ...PERSONAL_DATA,
  'card-like',
  'rare-card',
  'rare-card-like',
] as const;

/** The running totals of one family or prefix. */
export class Tally {
  readonly rules: Family | undefined;
  readonly limits: KeyLimits;
  readonly samples = Object.fromEntries(SAMPLES.map((name) => [name, new Sample()])) as Record<
    (typeof SAMPLES)[number],
    Sample
  >;
  readonly types = new Map<string, number>();
  /** Whether the server would not give this fact for some of the keys. */
  readonly lacks = { type: false, ttl: false, memory: false };
  private readonly memory = new Histogram();
  private readonly ttls = new Histogram();
  private readonly deadlines = new Histogram();
  private readonly longestTtl: number;

  constructor(limits: KeyLimits, rules?: Rules) {
    this.rules = rules?.family;
    this.limits = limits;
    this.longestTtl = rules ? Math.min(rules.longestTtl, rules.longestLife) : Number.POSITIVE_INFINITY;
  }

  add({ key, type, ttl, bytes, seenAt }: KeyFacts, sightings: Sighting[]): void {
    const { samples, rules } = this;
    samples.all.add(key);
    this.lacks.type ||= type === undefined;
    this.lacks.ttl ||= ttl === undefined;
    this.lacks.memory ||= bytes === undefined;
    if (key.length > this.limits.longestName) samples.longName.add(key, key.length);
    if (sightings.length > 0) for (const kind of new Set(sightings.map(({ kind }) => kind))) samples[kind].add(key);
    if (type !== undefined) {
      this.countType(type, 1);
      if (rules && rules.type !== type && rules.type !== 'any') samples.mistyped.add(key);
    }
    if (ttl === NO_TTL) {
      samples.persistent.add(key);
    } else if (ttl !== undefined) {
      samples.expiring.add(key);
      this.ttls.add(ttl);
      this.deadlines.add(seenAt + ttl);
      if (ttl > this.longestTtl) samples.tooLong.add(key);
    }
    if (bytes !== undefined) {
      this.memory.add(bytes);
      if (bytes > this.limits.keyBytes) samples.big.add(key, bytes);
    }
  }

  absorb(other: Tally): void {
    for (const name of SAMPLES) this.samples[name].absorb(other.samples[name]);
    for (const [type, count] of other.types) this.countType(type, count);
    for (const fact of ['type', 'ttl', 'memory'] as const) this.lacks[fact] ||= other.lacks[fact];
    this.memory.absorb(other.memory);
    this.ttls.absorb(other.ttls);
    this.deadlines.absorb(other.deadlines);
  }

  /** The keys with a card's number. One id in ten has a card's check digit by chance: where most have not, they are ids. */
  cards(): Sample {
    const { samples } = this;
    const cards = new Sample();
    if (samples.card.count >= samples['card-like'].count) cards.absorb(samples.card);
    if (samples['rare-card'].count > samples['rare-card-like'].count) cards.absorb(samples['rare-card']);
    return cards;
  }

  summary(name: string): FamilyReport {
    const [memory, ttl] = [this.memory.spread(), this.ttls.spread()];
    const mostKeys = keyBudget(this.rules?.budget ?? {}) ?? null;
    return {
      name,
      rules: this.rules ?? null,
      keys: this.samples.all.count,
      keyBudget: mostKeys,
      projectedBytes:
        memory && mostKeys !== null ? Math.round((mostKeys * this.memory.total) / this.memory.count) : null,
      types: Object.fromEntries([...this.types].sort()),
      memory: memory && { total: this.memory.total, ...memory },
      persistent: this.samples.persistent.count,
      ttl: ttl && { keys: this.ttls.count, ...ttl },
      waves: findWaves(this.deadlines),
    };
  }

  private countType(type: string, count: number): void {
    this.types.set(type, (this.types.get(type) ?? 0) + count);
  }
}
