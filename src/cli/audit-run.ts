import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { auditSource } from '../maintenance/audit/audit.js';
import { formatAudit } from '../maintenance/audit/format.js';
import { LONGEST_POLICY, parsePolicy } from '../maintenance/policy/parse.js';
import type { Policy } from '../maintenance/policy/policy.js';
import { printableJson } from '../maintenance/printable.js';
import type { AuditFlags } from './audit.js';
import { Progress } from './audit-progress.js';
import { openTarget } from './audit-target.js';

const MOST_BYTES_IN_A_CHARACTER = 3;

async function readPolicyFile(path: string): Promise<Policy> {
  // Reads just enough of a file that is too long to tell that it is.
  const stream = createReadStream(path, { end: MOST_BYTES_IN_A_CHARACTER * (LONGEST_POLICY + 1) });
  const source = await text(stream).catch((error: Error) => {
    throw new Error(`cannot read the policy: ${error.message}`);
  });
  return parsePolicy(source, path);
}

export async function runAudit(target: string, flags: AuditFlags): Promise<{ ok: boolean; output: string }> {
  const { match, count, dedupe } = flags;
  const policy = flags.policy === undefined ? undefined : await readPolicyFile(flags.policy);
  const { source, fileNote, close } = await openTarget(target, flags.db);
  let progress: Progress | undefined;
  try {
    if (flags.progress) progress = await Progress.start(source, match === undefined);
    const onProgress = ({ keys }: { keys: number }): void => progress?.update(keys);
    const report = await auditSource(source, { policy, match, count, unique: dedupe, onProgress }, fileNote);
    return { ok: report.ok, output: flags.json ? printableJson(report) : formatAudit(report) };
  } finally {
    progress?.end();
    close();
  }
}
