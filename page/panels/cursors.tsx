import type { VNode } from 'preact';
import type { ScanView, TraceEvent } from '../../src/lab/index.js';
import { backwards, binary, counted, figure, named } from '../../src/lab/wording.js';
import { reverseBits } from '../../src/structures/cursor.js';
import { type PanelProps, percent } from './shared.js';

/** Up to this many bits, each bucket's stretch of the strip is wide enough for its number. */
const MOST_LABELLED_BITS = 4;

export function Cursors({ view, event }: PanelProps): VNode {
  if (view.scans.length === 0) return <p class="faint">No scan has begun.</p>;
  return (
    <>
      {view.scans.map((scan) => (
        <Scan key={scan.order} scan={scan} event={event} />
      ))}
      <p class="faint legend">
        The strip is all of hash space, cut into buckets.
        <span>
          <i class="cell" data-visits="0" /> not yet covered
        </span>
        <span>
          <i class="cell" data-visits="part" /> partly
        </span>
        <span>
          <i class="cell" data-visits="1" /> covered
        </span>
        <span>
          <i class="cell" data-visits="2" /> covered twice
        </span>
        <span>▲ cursor</span>
      </p>
    </>
  );
}

function Scan({ scan, event }: { scan: ScanView; event: TraceEvent | undefined }): VNode {
  const { order, cursor, bits, isFinished, met, duplicates, missed } = scan;
  const previous = event?.kind === 'cursor-stepped' && event.order === order ? event.cursor : undefined;
  return (
    <div class="scan" data-order={order}>
      <dl class="dials">
        <dt>{order === 'reversed' ? 'SCAN cursor' : 'Counting cursor'}</dt>
        <dd>
          <b>{cursor}</b> {previous !== undefined && <span class="faint">was {previous}</span>}
        </dd>
        <dt>in binary</dt>
        <Digits now={binary(cursor, bits)} before={binary(previous ?? cursor, bits)} />
        <dt>reversed</dt>
        <Digits now={backwards(binary(cursor, bits))} before={backwards(binary(previous ?? cursor, bits))} />
      </dl>
      <div class="space">
        <Strip scan={scan} />
        <p>
          {isFinished ? 'Finished: it met' : 'So far it has met'} {counted(met, 'key')}.{' '}
          {duplicates.count > 0 && <span class="twice">Met twice: {named(duplicates)}. </span>}
          {missed.count > 0 && <b class="missed">Missed: {named(missed)}.</b>}
        </p>
      </div>
    </div>
  );
}

function Digits({ now, before }: { now: string; before: string }): VNode {
  return (
    <dd class="digits">
      {[...now].map((digit, i) => (
        <span key={i} data-marked={digit !== before[i]}>
          {digit}
        </span>
      ))}
    </dd>
  );
}

function visitsOf(coverage: number): string {
  if (coverage > 1) return '2';
  return Number.isInteger(coverage) ? String(coverage) : 'part';
}

function Strip({ scan: { coverage, cursor, bits, isFinished } }: { scan: ScanView }): VNode {
  const share = (least: number): string => {
    const sum = coverage.reduce((total, visits) => total + Math.max(0, Math.min(1, visits - least)), 0);
    return `${figure(Math.round((sum / coverage.length) * 100))}%`;
  };
  const labelCount = bits <= MOST_LABELLED_BITS ? 2 ** bits : 0;
  return (
    <div class="strip" role="img" aria-label={`Hash space: ${share(0)} covered, ${share(1)} twice`}>
      <div class="stretches">
        {Array.from({ length: labelCount }, (_, i) => (
          <span key={i}>{reverseBits(i) >>> (32 - bits)}</span>
        ))}
      </div>
      <div class="cells">
        {coverage.map((visits, i) => (
          <i key={i} class="cell" data-visits={visitsOf(visits)} />
        ))}
      </div>
      <span class="pointer" style={{ left: percent(isFinished ? 1 : (reverseBits(cursor) >>> 0) / 2 ** 32) }}>
        ▲
      </span>
    </div>
  );
}
