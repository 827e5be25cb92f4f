import type { Bytes } from '../../base/bytes.js';
import { PERSONAL_DATA, type PersonalData } from '../policy/policy.js';
import { readDuration, readSize } from '../policy/quantities.js';
import type { FamilyReport, Finding, FindingKind } from './report.js';
import type { Sample } from './sample.js';
import type { Eviction } from './surroundings.js';
import type { Tally } from './tally.js';
import { counted, duration, number, size } from './wording.js';

const PERSONAL_DATA_NAMES: Record<PersonalData, string> = {
  email: 'an e-mail address',
  phone: 'a phone number',
  ip: 'an IP address',
  card: 'a card number',
  jwt: 'a JSON Web Token',
};

export interface Setting {
  hasPolicy: boolean;
  evictions: Eviction[];
  /** A key as a report may quote it. */
  show(key: Bytes): string;
}

/** The settings that put most of the family's keys at risk, with those keys. */
function worstEviction(tally: Tally, evictions: Eviction[]): { eviction: Eviction; sample: Sample } | undefined {
  return evictions
    .filter(({ policy }) => /^(allkeys|volatile)-/.test(policy))
    .map((eviction) => ({
      eviction,
      sample: tally.samples[eviction.policy.startsWith('allkeys') ? 'all' : 'expiring'],
    }))
    .filter(({ sample }) => sample.count > 0)
    .sort((a, b) => Number(b.eviction.isLimited) - Number(a.eviction.isLimited) || b.sample.count - a.sample.count)[0];
}

/** Whether every rule for these keys could be checked. `evictions` is undefined if some master's settings are unknown. */
export function isFullyChecked({ rules, lacks, limits, samples }: Tally, evictions: Eviction[] | undefined): boolean {
  if (lacks.memory && (Number.isFinite(limits.keyBytes) || rules?.budget?.bytes !== undefined)) return false;
  if (!rules || samples.all.count === 0) return true;
  if ((lacks.type && rules.type !== 'any') || (lacks.ttl && rules.ttl !== 'optional')) return false;
  if (rules.role !== 'authoritative') return true;
  return evictions !== undefined && !(lacks.ttl && evictions.some(({ policy }) => policy.startsWith('volatile')));
}

/** All that is amiss in one family or prefix. */
export function findingsOf(tally: Tally, summary: FamilyReport, { hasPolicy, evictions, show }: Setting): Finding[] {
  const { rules, samples } = tally;
  const findings: Finding[] = [];
  const add = (kind: FindingKind, keys: number, message: string, examples: Sample['first'], isGrave = hasPolicy) =>
    findings.push({
      kind,
      severity: isGrave ? 'violation' : 'warning',
      family: summary.name,
      keys,
      message: `${counted(keys, 'key')} ${message}`,
      examples: examples.map(({ key }) => show(key)),
    });
  const flag = (kind: FindingKind, { count, first }: Sample, message: string, isGrave?: boolean): void => {
    if (count > 0) add(kind, count, message, first, isGrave);
  };

  if (hasPolicy && !rules) flag('no-family', samples.all, 'in no family');
  if (rules) {
    const { ttl, type, budget, role } = rules;
    if (ttl === 'forbidden') flag('forbidden-ttl', samples.expiring, 'with a TTL, which is forbidden');
    else if (ttl !== 'optional') flag('missing-ttl', samples.persistent, 'with no TTL');
    if (typeof ttl === 'object') {
      const [longest] = [ttl.atMost, ttl.longestLife]
        .flatMap((it) => it ?? [])
        .sort((a, b) => readDuration(a) - readDuration(b));
      flag('long-ttl', samples.tooLong, `with a TTL above ${longest}, up to ${duration(summary.ttl?.max ?? 0)}`);
    }
    const others = Object.keys(summary.types).filter((other) => other !== type);
    flag('wrong-type', samples.mistyped, `of type ${others.join(' or ')}, not ${type}`);

    const { keys, keyBudget, memory, projectedBytes } = summary;
    if (keyBudget !== null && keys > keyBudget) add('key-budget', keys, `against a budget of ${number(keyBudget)}`, []);
    const mostBytes = budget?.bytes === undefined ? Number.POSITIVE_INFINITY : readSize(budget.bytes);
    if (memory && memory.total > mostBytes) {
      add('byte-budget', keys, `taking ${size(memory.total)} against a budget of ${size(mostBytes)}`, []);
    } else if (projectedBytes !== null && projectedBytes > mostBytes) {
      const each = `at the measured ${size(projectedBytes / keyBudget!)} each`;
      const message = `fit the budget, but ${each} they would take ${size(projectedBytes)} against ${size(mostBytes)}`;
      add('projected-bytes', keyBudget!, message, [], false);
    }
    const risk = role === 'authoritative' ? worstEviction(tally, evictions) : undefined;
    if (risk) {
      const { policy, isLimited } = risk.eviction;
      const message = `with no other copy that ${policy} may evict${isLimited ? '' : ' once maxmemory is set'}`;
      flag('evictable', risk.sample, message, isLimited);
    }
  }
  flag('big-key', samples.big, `above ${size(tally.limits.keyBytes)}, up to ${size(summary.memory?.max ?? 0)}`);
  flag('long-name', samples.longName, `with a name of over ${counted(tally.limits.longestName, 'byte')}`);
  for (const kind of PERSONAL_DATA) {
    if (rules?.allowInName?.includes(kind)) continue;
    flag(
      `${kind}-in-name`,
      kind === 'card' ? tally.cards() : samples[kind],
      `with ${PERSONAL_DATA_NAMES[kind]} in the name`,
    );
  }
  return findings;
}
