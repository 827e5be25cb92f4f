import type { VNode } from 'preact';
import type { RankedKey, View } from '../../src/lab/index.js';
import { figure } from '../../src/lab/wording.js';
import { Motion } from './motion.js';
import { Key, type PanelProps } from './shared.js';

export function Eviction({ view }: PanelProps): VNode {
  if (!view.eviction) return <p class="faint">There is no memory limit, so nothing is evicted.</p>;
  const { policy, maxBytes, pool, exact } = view.eviction;
  const excess = view.usedBytes - maxBytes;
  return (
    <>
      <p>
        The limit is {figure(maxBytes)} bytes, and memory is{' '}
        <b>
          {figure(Math.abs(excess))} {excess > 0 ? 'over' : 'under'}
        </b>{' '}
        it. The policy is <code>{policy}</code>.
      </p>
      <div class="rankings">
        <Ranking title="The pool: the best of the keys sampled" keys={pool} view={view} />
        {exact.length > 0 && <Ranking title="Exact: the best of all keys" keys={exact} view={view} />}
      </div>
    </>
  );
}

function Ranking({ title, keys, view }: { title: string; keys: RankedKey[]; view: View }): VNode {
  return (
    <Motion class="ranking" step={view}>
      <h3>{title}</h3>
      {keys.length === 0 && <p class="faint">None yet.</p>}
      <ol>
        {keys.map(({ key, standing }, i) => (
          <li key={i}>
            <Key name={key} view={view} /> {standing}
          </li>
        ))}
      </ol>
    </Motion>
  );
}
