// Usage: npx tsx scripts/rdb-fuzz.ts [--seed N] [--payloads N] [--files N]
// Feeds damaged payloads and files to the reader, and counts the causes that it gives.
import { parseArgs } from 'node:util';
import { fuzzFiles, fuzzPayloads, type Outcomes } from '../test/rdb/mutations.js';

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    payloads: { type: 'string', default: '1000000' },
    files: { type: 'string', default: '10000' },
  },
});

function report(what: string, { accepted, refused }: Outcomes): void {
  console.log(`${what}: ${accepted} accepted`);
  for (const [cause, times] of [...refused].sort((a, b) => b[1] - a[1])) console.log(String(times).padStart(9), cause);
}

report(`${values.payloads} payloads`, fuzzPayloads(Number(values.seed), Number(values.payloads)));
report(`${values.files} files`, fuzzFiles(Number(values.seed), Number(values.files)));
