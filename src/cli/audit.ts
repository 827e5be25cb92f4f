import { Command } from 'commander';
import { complain } from './complain.js';
import { wholeNumber } from './options.js';

const VIOLATED = 1;
const FAILED = 2;

export interface AuditFlags {
  policy?: string;
  json?: boolean;
  db?: number;
  match?: string;
  count?: number;
  dedupe: boolean;
  progress: boolean;
}

export function auditCommand(): Command {
  return new Command('audit')
    .description('measure a keyspace and check it against a policy; only reads')
    .argument('<target>', 'redis://[[user]:password@]host[:port][/db], rediss://..., unix:///path, or an RDB file')
    .option('--policy <file>', 'the rules, as YAML or JSON; without them, keys are grouped by prefix')
    .option('--json', 'print the report as JSON')
    .option('--db <n>', "the database (default: the URL's, or 0)", wholeNumber(0, 2 ** 31 - 2))
    .option('--match <glob>', 'audit only the keys that match')
    .option('--count <n>', 'keys for each SCAN (default: 1000)', wholeNumber(1, 1_000_000))
    .option('--no-dedupe', 'remember no keys: memory is bounded, but a key may count twice')
    .option('--no-progress', 'show no progress')
    .addHelpText(
      'after',
      `\nA password can also be given in REDISCLI_AUTH; name its user as in redis://user:@host.\nExit status: 0 no violation, ${VIOLATED} violations, ${FAILED} the audit could not be made.`,
    )
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : FAILED))
    .action(async (target: string, flags: AuditFlags) => {
      try {
        // Loaded late, so that the other commands start without YAML and TLS.
        const { runAudit } = await import('./audit-run.js');
        const { ok, output } = await runAudit(target, flags);
        process.exitCode = ok ? 0 : VIOLATED;
        console.log(output);
      } catch (error) {
        process.exitCode = FAILED;
        complain(error as Error);
      }
    });
}
