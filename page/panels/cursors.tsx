import type { VNode } from 'preact';
import { SLOT_COUNT } from '../../src/base/slots.js';
import { CURSOR_NAMES, MOST_BITS_RULED, positionOf, whereScanned } from '../../src/lab/pictures/cursors.js';
import { backwards, binary, counted, figure, named } from '../../src/lab/wording.js';
import { reverseBits } from '../../src/structures/cursor.js';
import type { ScanView, TraceEvent } from '../lab-types.js';
import { Bits, type PanelProps, percent } from './shared.js';

export function Cursors({ view, event }: PanelProps): VNode {
  if (view.scans.length === 0) return <p class="faint">No scan of these {view.dict.entryName ?? 'key'}s has begun.</p>;
  return (
    <>
      <p class="faint legend">
        The strip is {view.scans[0].slot === undefined ? 'hash space, cut into buckets' : 'the slots, in order'}:
        <span>
          <i class="cell" data-visits="0" /> not yet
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
      </p>
      {view.scans.map((scan) => (
        <Scan key={scan.order} scan={scan} event={event} entryName={(scan.elsewhere ? scan : view.dict).entryName} />
      ))}
    </>
  );
}

function Scan({
  scan,
  event,
  entryName = 'key',
}: {
  entryName?: string;
  scan: ScanView;
  event: TraceEvent | undefined;
}): VNode {
  const { order, slot, bits, isFinished, met, duplicates, missed } = scan;
  const cursor = positionOf(scan);
  const previous =
    event?.kind === 'cursor-stepped' && event.order === order && slot === undefined ? event.cursor : undefined;
  const [now, before] = [binary(cursor, bits), binary(previous ?? cursor, bits)];
  // A cursor from before a shrink has more bits than the table uses.
  const whole = cursor.toString(2).padStart(bits, '0');
  return (
    <div class="scan" data-order={order}>
      <dl class="dials">
        <dt>{CURSOR_NAMES[order]}</dt>
        <dd>
          <b>{scan.cursor}</b> {previous !== undefined && <span class="faint">was {previous}</span>}
        </dd>
        {slot !== undefined && (
          <>
            <dt>in slot {slot}</dt>
            <dd>{cursor}</dd>
          </>
        )}
        <dt>in binary</dt>
        <dd>
          <Bits digits={whole} ignored={whole.length - bits} isMarked={(i) => now[i] !== before[i]} />
        </dd>
        <dt>reversed</dt>
        <dd>
          <Bits digits={backwards(now)} isMarked={(i) => now.at(-1 - i) !== before.at(-1 - i)} />
        </dd>
      </dl>
      <div class="space">
        <Strip scan={scan} />
        <p>
          {scan.elsewhere && `This scan is ${whereScanned(scan)}. `}
          {slot !== undefined && !isFinished && `${scan.cursor} is ${cursor} × ${SLOT_COUNT} + ${slot}. `}
          {isFinished ? 'Finished: it met' : 'So far it has met'} {counted(met, entryName)}.{' '}
          {duplicates.count > 0 && <span class="twice">Met twice: {named(duplicates)}. </span>}
          {missed.count > 0 && <b class="missed">Missed: {named(missed)}.</b>}
        </p>
      </div>
    </div>
  );
}

function visitsOf(coverage: number): string {
  if (coverage > 1) return '2';
  return Number.isInteger(coverage) ? String(coverage) : 'part';
}

function Strip({ scan: { coverage, cursor, slot, bits, isFinished } }: { scan: ScanView }): VNode {
  const share = (least: number): string => {
    const sum = coverage.reduce((total, visits) => total + Math.max(0, Math.min(1, visits - least)), 0);
    return `${figure(Math.round((sum / coverage.length) * 100))}%`;
  };
  const labelCount = slot === undefined && bits <= MOST_BITS_RULED ? 2 ** bits : 0;
  const point = slot === undefined ? (reverseBits(cursor) >>> 0) / 2 ** 32 : slot / SLOT_COUNT;
  return (
    <div
      class="strip"
      role="img"
      aria-label={`${slot === undefined ? 'Hash space' : 'Slots'}: ${share(0)} covered, ${share(1)} twice`}
    >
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
      <span class="pointer" style={{ left: percent(isFinished ? 1 : point) }}>
        ▲
      </span>
    </div>
  );
}
