import { checkValues } from '../options.js';
import { definePolicy } from '../policy/check.js';
import type { Policy } from '../policy/policy.js';
import type { Target } from '../targets/target.js';
import { type AuditOptions, audit } from './audit.js';
import { formatAudit } from './format.js';
import type { AuditReport } from './report.js';

/** The keyspace breaks its policy. The message is the whole report. */
export class AuditError extends Error {
  override readonly name = 'AuditError';
  readonly report: AuditReport;

  /** @internal */
  constructor(report: AuditReport) {
    super(`The keyspace breaks its policy\n\n${formatAudit(report)}`);
    this.report = report;
  }
}

/** The audit as an assertion for any test runner: it rejects with an `AuditError` if there is a violation. */
export async function assertPolicy(
  target: Target,
  policy: Policy,
  options: Omit<AuditOptions, 'policy'> = {},
): Promise<AuditReport> {
  checkValues(options, ['match', 'count', 'unique', 'onProgress', 'retries', 'signal']);
  const report = await audit(target, { ...options, policy: definePolicy(policy) });
  if (!report.ok) throw new AuditError(report);
  return report;
}
