import type { VNode } from 'preact';
import { counted, span } from '../../src/lab/wording.js';
import { Key, type PanelProps, percent } from './shared.js';

/** With more deadlines than this, a row stands for a group of keys. */
const MOST_ROWS = 8;

interface Row {
  /** The time left to each of its keys, soonest first. */
  readonly lefts: number[];
  readonly key?: string;
}

function rowsOf(shown: { key: string; left: number }[]): Row[] {
  if (shown.length <= MOST_ROWS) return shown.map(({ key, left }) => ({ key, lefts: [left] }));
  const lefts = shown.map(({ left }) => left);
  const groups = [lefts.filter((left) => left < 0), lefts.filter((left) => left >= 0)];
  return groups.filter((group) => group.length > 0).map((group) => ({ lefts: group }));
}

function distance({ lefts }: Row): string {
  const ends = [...new Set([lefts[0], lefts.at(-1)!].map(Math.abs))].sort((a, b) => a - b);
  const time = ends.map(span).join(' to ');
  return lefts[0] < 0 ? `dead for ${time}` : `${time} left`;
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
        {counted(count, 'key has', 'keys have')} one{isSample && `; ${shown.length} are drawn`}. ◆ is still to come. ✕
        has passed: that key is dead, but still stored.
      </p>
      <div class="time-line">
        <div class="track axis">
          <span style={{ left: percent(at(0)), translate: percent(-at(0)) }}>now: {span(view.elapsed)}</span>
        </div>
        {rowsOf(shown).map((row, i) => (
          <div key={i} class="deadline" data-dead={row.lefts[0] < 0}>
            {row.key === undefined ? (
              <span>{counted(row.lefts.length, 'key')}</span>
            ) : (
              <Key name={row.key} view={view} />
            )}
            <div class="track" aria-hidden="true">
              <span class="life" style={{ width: percent(at(row.lefts.at(-1)!)) }} />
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
