import type { ScanView, View } from '../lab/views/types.js';
import { backwards, binary, named } from '../lab/wording.js';

/** Past this, a bucket's stretch of the strip is too short for its number. */
const MOST_BITS_RULED = 4;

function coverageMark(times: number): string {
  if (times === 0) return '·';
  if (times > 1) return '×';
  return times < 1 ? '░' : '█';
}

function heading({ order, cursor, bits, isFinished }: ScanView): string {
  const name = `${order === 'counting' ? 'Counting' : 'SCAN'} cursor`;
  if (isFinished) return `${name} finished`;
  if (order === 'counting') return `${name} at ${cursor}`;
  const digits = binary(cursor, bits);
  return `${name} at ${cursor}, which ${cursor >>> bits === 0 ? 'is' : 'ends in'} ${digits}, or ${backwards(digits)} backwards`;
}

/** Each bucket's number, under the start of its stretch. */
function ruler({ bits, coverage }: ScanView): string {
  const width = coverage.length >> bits;
  const buckets = Array.from({ length: 1 << bits }, (_, i) => Number.parseInt(backwards(binary(i, bits)), 2));
  return buckets.map((bucket) => `└${bucket}`.padEnd(width)).join('');
}

function drawScan(scan: ScanView): string[] {
  const { bits, coverage, duplicates, missed } = scan;
  return [
    heading(scan),
    `  hashes ${coverage.map(coverageMark).join('')}`,
    ...(bits <= MOST_BITS_RULED ? [`  bucket ${ruler(scan)}`] : []),
    ...(duplicates.count > 0 ? [`  met twice: ${named(duplicates)}`] : []),
    ...(missed.count > 0 ? [`  missed: ${named(missed)}`] : []),
  ];
}

export function drawCursors({ scans }: View): string[] {
  if (scans.length === 0) return [];
  const marks = new Set(scans.flatMap(({ coverage }) => coverage.map(coverageMark)));
  const legend = ['█ visited', '░ partly visited', '× visited twice', '· not visited'];
  return [...scans.flatMap(drawScan), `         ${legend.filter(([mark]) => marks.has(mark)).join('   ')}`];
}
