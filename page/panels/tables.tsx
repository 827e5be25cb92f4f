import type { VNode } from 'preact';
import type { BucketView, TableName, TableView, View } from '../../src/lab/index.js';
import { binary, counted, figure } from '../../src/lab/wording.js';
import { Motion } from './motion.js';
import { Key, type PanelProps, percent } from './shared.js';

/** A table with more buckets than this is set in columns. */
const TALLEST = 8;

interface TableProps {
  view: View;
  name: TableName;
  table: TableView;
}

export function Tables({ view }: PanelProps): VNode {
  const { main, target, insideKey, slot } = view.dict;
  if (main.bucketCount === 0) return <p class="faint">It has no buckets until it gets a key.</p>;
  return (
    <>
      <p class="faint">
        {insideKey !== undefined && `This is the table inside “${insideKey}”. `}
        {slot !== undefined && `This is the table of slot ${slot}. `}
        Each row is a bucket: its number, the same in binary, and its chain of keys.
      </p>
      <Motion class="tables" step={view}>
        <Table view={view} name="main" table={main} />
        {target && <Table view={view} name="target" table={target} />}
      </Motion>
    </>
  );
}

function Table({ view, name, table }: TableProps): VNode {
  const { rehashIndex, target } = view.dict;
  const { bucketCount, entryCount, buckets, load } = table;
  return (
    <div class="table" data-table={name} data-long={buckets.length > TALLEST}>
      <h3>
        {target && <b>{name === 'main' ? 'Old table: ' : 'New table: '}</b>}
        {counted(entryCount, 'key')} in {figure(bucketCount)} buckets
        {target && name === 'main' && `, rehash index ${figure(rehashIndex!)}`}
      </h3>
      {load && <Summary table={table} load={load} rehashIndex={name === 'main' ? rehashIndex : undefined} />}
      <ol>
        {buckets.map((bucket) => (
          <Bucket key={bucket.bucket} view={view} name={name} table={table} chain={bucket} />
        ))}
      </ol>
    </div>
  );
}

function Summary(props: { table: TableView; load: number[]; rehashIndex: number | undefined }): VNode {
  const { table, load, rehashIndex } = props;
  const [first, last] = [table.buckets[0].bucket, table.buckets.at(-1)!.bucket];
  const tallest = Math.max(1, ...load);
  return (
    <figure class="summary">
      <div class="bars" aria-hidden="true">
        {load.map((mean, i) => (
          <i key={i} style={{ height: percent(mean / tallest) }} />
        ))}
        {rehashIndex !== undefined && (
          <span class="emptied" style={{ width: percent(rehashIndex / table.bucketCount) }} />
        )}
        <span class="pointer" style={{ left: percent(first / table.bucketCount) }}>
          ▲
        </span>
      </div>
      <figcaption class="faint">
        Sampled keys per bucket across the table, from 0 to {tallest.toFixed(1)}. Below, at ▲: buckets {figure(first)}{' '}
        to {figure(last)}.
      </figcaption>
    </figure>
  );
}

function noteOn(key: string, { scans, deadlines, dict }: View): string | undefined {
  if (scans.some(({ missed }) => missed.keys.includes(key))) return 'missed';
  if (scans.some(({ duplicates }) => duplicates.keys.includes(key))) return 'twice';
  const isDead = dict.insideKey === undefined && deadlines.shown.some((shown) => shown.key === key && shown.left < 0);
  return isDead ? 'dead' : undefined;
}

function Bucket({ view, name, table, chain: { bucket, keys, count } }: TableProps & { chain: BucketView }): VNode {
  const rehashIndex = name === 'main' ? view.dict.rehashIndex : undefined;
  const isMarked = view.marked.places.some((place) => place.table === name && place.bucket === bucket);
  const cursors = view.scans.filter(({ order, cursor, isFinished }) => {
    return !isFinished && (order === 'counting' ? cursor : cursor % table.bucketCount) === bucket;
  });
  return (
    <li class="bucket" aria-current={isMarked} data-emptied={bucket < (rehashIndex ?? 0)}>
      <span class="number">
        <b>{String(bucket).padStart(String(table.bucketCount - 1).length)}</b>
        {!table.load && ` ${binary(bucket, Math.log2(table.bucketCount))}`}
      </span>
      <span class="chain">
        {keys.map((key, i) => (
          <span key={i} class="link">
            <Key name={key} view={view} note={noteOn(key, view)} />
          </span>
        ))}
        {count > keys.length && <span class="link">{figure(count - keys.length)} more</span>}
        {bucket === rehashIndex && <span class="flag">◂ rehash index</span>}
        {cursors.map(({ order }) => (
          <span key={order} class="flag">
            ◂ {order === 'counting' ? 'counter' : 'cursor'}
          </span>
        ))}
      </span>
    </li>
  );
}
