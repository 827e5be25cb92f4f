import type { ComponentChildren, VNode } from 'preact';
import { counted, span } from '../../src/lab/wording.js';
import type { View } from '../lab-types.js';
import { Key, type PanelProps, percent } from './shared.js';

/** With more deadlines than this, a row stands for a group of keys. */
const MOST_ROWS = 8;

interface Row {
  readonly label: ComponentChildren;
  readonly isDead: boolean;
  /** The time left to each of its keys that is drawn, soonest first. */
  readonly lefts: number[];
}

function rowsOf(view: View): Row[] {
  const { count, dead, shown } = view.deadlines;
  if (count <= MOST_ROWS) {
    return shown.map(({ key, left }) => ({ label: <Key name={key} view={view} />, isDead: left < 0, lefts: [left] }));
  }
  return [true, false].flatMap((isDead) => {
    const lefts = shown.map(({ left }) => left).filter((left) => left < 0 === isDead);
    const size = dead === undefined ? lefts.length : isDead ? dead : count - dead;
    const label = dead === undefined ? `${size} sampled` : counted(size, 'key');
    return size === 0 ? [] : { label: <span>{label}</span>, isDead, lefts };
  });
}

function distance({ isDead, lefts }: Row): string {
  if (lefts.length === 0) return `${isDead ? 'dead' : 'alive'}, none drawn`;
  const ends = [...new Set([lefts[0], lefts.at(-1)!].map(Math.abs))].sort((a, b) => a - b);
  const time = ends.map(span).join(' to ');
  return isDead ? `dead for ${time}` : `${time} left`;
}

/** A time line from the engine's start, with a row for each key: it ends at the key's deadline. */
export function Deadlines({ view }: PanelProps): VNode {
  const { count, shown } = view.deadlines;
  if (count === 0) return <p class="faint">No key has a deadline.</p>;
  const end = Math.max(1, view.elapsed + Math.max(0, shown.at(-1)!.left));
  const at = (left: number): number => Math.max(0, view.elapsed + left) / end;
  const isSample = shown.length < count;
  return (
    <>
      <p class="faint">
        {counted(count, 'key has', 'keys have')} one{isSample && `; a sample of ${shown.length} is drawn`}. ◆ is to
        come. ✕ is dead, but still stored.
      </p>
      <div class="time-line">
        <div class="track axis">
          <span style={{ left: percent(at(0)), translate: percent(-at(0)) }}>now: {span(view.elapsed)}</span>
        </div>
        {rowsOf(view).map((row, i) => (
          <div key={i} class="deadline" data-dead={row.isDead}>
            {row.label}
            <div class="track" aria-hidden="true">
              <span class="life" style={{ width: percent(at(row.lefts.at(-1) ?? -Infinity)) }} />
              <span class="now-line" style={{ left: percent(at(0)) }} />
              {[...new Set(row.lefts)].map((left, n) => (
                <span key={n} class="end" style={{ left: percent(at(left)) }}>
                  {left < 0 ? '✕' : '◆'}
                </span>
              ))}
            </div>
            <span class="distance">{distance(row)}</span>
          </div>
        ))}
        <div class="track scale faint">
          <span>0</span>
          <span>{span(end)}</span>
        </div>
      </div>
    </>
  );
}
