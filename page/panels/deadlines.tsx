import type { VNode } from 'preact';
import { counted, span } from '../../src/lab/wording.js';
import { Key, type PanelProps, percent } from './shared.js';

/** With more deadlines than this, the rows lose their labels and shrink to lines. */
const MOST_LABELLED = 10;

function distance(left: number): string {
  return left < 0 ? `dead for ${span(-left)}` : `${span(left)} left`;
}

/** A time line from the engine's start, with a row for each key: it ends at the key's deadline. */
export function Deadlines({ view }: PanelProps): VNode {
  const { count, shown } = view.deadlines;
  if (count === 0) return <p class="faint">No key has a deadline.</p>;
  const end = Math.max(1, view.elapsed + Math.max(0, shown.at(-1)!.left));
  const at = (left: number): number => Math.max(0, view.elapsed + left) / end;
  const isDense = shown.length > MOST_LABELLED;
  const dead = shown.filter(({ left }) => left < 0).length;
  return (
    <>
      <p class="faint">
        {counted(count, 'key has', 'keys have')} a deadline.{' '}
        {shown.length < count ? `Of a sample of ${shown.length}, ` : 'Of these, '}
        {counted(dead, 'is', 'are')} dead but still stored. ◆ is a deadline to come, ✕ one that has passed.
      </p>
      <div class="time-line" data-dense={isDense}>
        <div class="track axis">
          <span style={{ left: percent(at(0)), translate: percent(-at(0)) }}>now: {span(view.elapsed)}</span>
        </div>
        {shown.map(({ key, left }, i) => (
          <div key={i} class="deadline" data-dead={left < 0} title={`${key}: ${distance(left)}`}>
            {!isDense && <Key name={key} view={view} />}
            <div class="track" aria-hidden="true">
              <span class="life" style={{ width: percent(at(left)) }} />
              <span class="now-line" style={{ left: percent(at(0)) }} />
              <span class="end" style={{ left: percent(at(left)) }}>
                {left < 0 ? '✕' : '◆'}
              </span>
            </div>
            {!isDense && <span class="distance">{distance(left)}</span>}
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
