import { type Key, toBytes } from '../../api/inputs.js';
import { checkValues } from '../options.js';
import { definePolicy } from '../policy/check.js';
import type { Policy } from '../policy/policy.js';
import { printableKey } from '../printable.js';
import { type Patience, Servers } from '../targets/servers.js';
import type { Source } from '../targets/source.js';
import { sourceOf, type Target } from '../targets/target.js';
import { type Step, walk } from '../walk.js';
import { Inspector } from './inspector.js';
import { Ledger } from './ledger.js';
import type { AuditReport } from './report.js';
import { readDatabases, readEviction } from './surroundings.js';
import { counted } from './wording.js';

const NO_SNAPSHOT =
  'A live scan is no snapshot: a key that was written or removed while it ran may or may not be counted.';

export interface AuditOptions extends Patience {
  /** With none, keys are grouped by prefix and every finding is a warning. */
  policy?: Policy;
  /** Audits only the keys that match this glob. */
  match?: Key;
  /** How many keys the server looks at for each page of the scan. 1000 by default. */
  count?: number;
  /** Whether to remember every key so that none counts twice. True by default; without it, memory is bounded. */
  unique?: boolean;
  /** Called after each page. */
  onProgress?: (progress: { keys: number }) => unknown;
}

/** Measures a keyspace and checks it against a policy. It only reads, and leaves LRU and LFU data as they were. */
export async function audit(target: Target, options: AuditOptions = {}): Promise<AuditReport> {
  checkValues(options, ['policy', 'match', 'count', 'unique', 'onProgress', 'retries', 'signal']);
  return auditSource(sourceOf(target), options);
}

/** @param file For data from a file, which has no eviction settings and is a snapshot: what to say of it. */
export async function auditSource(source: Source, options: AuditOptions, file?: string): Promise<AuditReport> {
  const { count, unique = true, onProgress } = options;
  const policy = options.policy === undefined ? undefined : definePolicy(options.policy);
  const match = options.match === undefined ? undefined : toBytes(options.match);
  const servers = new Servers(source, options);
  const inspector = new Inspector(servers, source.hasCostlyCommands ?? false);
  const ledger = new Ledger(policy);
  await overlap(walk(servers, { match, count, unique }), async ({ master, keys }) => {
    for (const facts of await inspector.inspect(master, keys)) ledger.add(facts);
    await onProgress?.({ keys: ledger.keys });
  });

  const needsEviction = policy?.families.some(({ role }) => role === 'authoritative');
  const fromFile = ['an RDB file does not record the eviction policy'];
  const evictions = !needsEviction ? [] : file === undefined ? await readEviction(servers) : fromFile;
  const { families, findings } = ledger.close(evictions.filter((eviction) => typeof eviction !== 'string'));
  const unchecked = inspector.unchecked();
  const reason = evictions.find((eviction) => typeof eviction === 'string');
  if (reason !== undefined) unchecked.push({ check: 'eviction', reason });

  const notes = [file ?? NO_SNAPSHOT, ...(await databaseNotes(servers, ledger.keys))];
  if (match !== undefined) notes.push(`Only keys that match ${printableKey(match)} were audited.`);
  if (!unique) notes.push('Duplicates were not dropped, so a key may be counted twice.');
  const isUnmeasured = ledger.keys > 0 && families.every(({ memory }) => memory === null);
  return {
    version: 1,
    ok: findings.every(({ severity }) => severity !== 'violation'),
    keys: ledger.keys,
    bytes: isUnmeasured ? null : families.reduce((sum, { memory }) => sum + (memory?.total ?? 0), 0),
    vanished: inspector.vanished,
    masters: servers.topology.masters.length,
    families,
    findings,
    unchecked,
    notes,
  };
}

/** Keeps two pages under way, so that the server answers one while this process counts the other. */
async function overlap(steps: AsyncGenerator<Step, void>, handle: (step: Step) => Promise<void>): Promise<void> {
  let earlier = Promise.resolve();
  let settled: Promise<unknown> = earlier;
  try {
    for (let next = await steps.next(); !next.done; ) {
      const [upcoming, current] = [steps.next(), handle(next.value)];
      settled = Promise.allSettled([upcoming, current, earlier]);
      [next] = await Promise.all([upcoming, earlier]);
      earlier = current;
    }
    await earlier;
  } finally {
    // Nothing may run on after a failure has been reported.
    await settled;
  }
}

/** An audit of the wrong database would otherwise pass in silence. */
async function databaseNotes(servers: Servers, audited: number): Promise<string[]> {
  const databases = await readDatabases(servers);
  if (databases.length <= (audited === 0 ? 0 : 1)) return [];
  const list = databases.map(({ index, keys }) => `${counted(keys, 'key')} in database ${index}`).join(', ');
  return [`An audit covers one database. In all there are ${list}.`];
}
