import type { VNode } from 'preact';
import { counted, figure } from '../../src/lab/wording.js';
import { Key, type PanelProps, percent } from './shared.js';

export function LazyFree({ view }: PanelProps): VNode {
  const { count, bytes, jobs } = view.lazyFree;
  if (count === 0) return <p class="faint">It is empty: no value waits to be freed.</p>;
  return (
    <>
      <p class="faint">
        {counted(count, 'value waits', 'values wait')} to be freed, first at the top. No command can reach these{' '}
        {figure(bytes)} bytes, but they are still in use.
      </p>
      <ol class="gauges">
        {jobs.map((job, i) => (
          <li key={i}>
            {job.key === undefined ? <span>a flushed database</span> : <Key name={job.key} view={view} />}
            <span class="gauge" style={{ width: percent(job.bytes / view.usedBytes) }} />
            <span>{figure(job.bytes)} bytes</span>
          </li>
        ))}
      </ol>
      {count > jobs.length && <p class="faint">And {figure(count - jobs.length)} more.</p>}
    </>
  );
}
