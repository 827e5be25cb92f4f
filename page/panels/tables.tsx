import type { VNode } from 'preact';
import { flagsAt, isMarked } from '../../src/lab/pictures/tables.js';
import { binary, counted, figure } from '../../src/lab/wording.js';
import type { BucketView, TableName, TableView, TraceEvent, View } from '../lab-types.js';
import { Motion } from './motion.js';
import { Bits, Key, latest, type PanelProps, percent } from './shared.js';

/** A table with more buckets than this is set in columns. */
const TALLEST = 8;
/** Up to this many buckets fit on a screen whole. */
const MOST_UNFOLDED = 16;
/** On a phone the two tables stand one above the other, and this many rows fit under the controls. */
const MOST_ON_A_PHONE = 12;

interface TableProps {
  view: View;
  event: TraceEvent | undefined;
  name: TableName;
  table: TableView;
}

/** Names the table that is shown. */
function placeOf({ db, slots, replication, dict: { slot, insideKey } }: View): string {
  const parts = [slots ? `Node ${slots.node + 1}` : `Database ${db}`];
  if (replication) parts[0] = `Node ${replication.node + 1}, database ${db}`;
  if (slot !== undefined) parts.push(`slot ${slot}`);
  if (insideKey !== undefined) parts.push(`inside “${insideKey}”`);
  return parts.join(', ');
}

export function Tables({ view, event, steps }: PanelProps): VNode {
  const { main, target, entryName = 'key' } = view.dict;
  const hashed = latest(
    steps.filter((step) => placeOf(step.view) === placeOf(view)),
    'key-hashed',
  );
  return (
    <>
      <p class="faint">
        <b>{placeOf(view)}.</b>{' '}
        {main.bucketCount === 0
          ? `It has no buckets until it gets a ${entryName}.`
          : `Each row is a bucket: its number${main.load ? '' : ', the same in binary,'} and its chain of ${entryName}s.`}
      </p>
      <Databases view={view} />
      {main.bucketCount > 0 && (
        <Motion class="tables" step={view}>
          <Table view={view} event={event} name="main" table={main} />
          {target && <Table view={view} event={event} name="target" table={target} />}
        </Motion>
      )}
      {hashed && main.bucketCount > 0 && <Hash name={hashed.key} hash={hashed.hash} tables={[main, target]} />}
    </>
  );
}

/** Shown only once there is more to the server than its first database and its default user. */
function Databases({ view: { db, databases, user } }: { view: View }): VNode | null {
  const others = databases.filter((other) => other.db !== db);
  if (others.length === 0 && user === 'default') return null;
  return (
    <p>
      Logged in as <b>{user}</b>.
      {others.map((other) => ` Database ${other.db} holds ${counted(other.keyCount, 'key')}, in a table of its own.`)}
    </p>
  );
}

/** The hash of the key that the line last looked up, and the bucket that its last bits pick in each table. */
function Hash({ name, hash, tables }: { name: string; hash: number; tables: (TableView | undefined)[] }): VNode {
  const sizes = tables.flatMap((table) => table?.bucketCount ?? []);
  const bits = Math.log2(Math.max(...sizes));
  const buckets = sizes.map((size) => figure(hash & (size - 1)));
  return (
    <p class="hash">
      <span>
        The hash of <code>{name}</code>
      </span>
      <Bits digits={(hash >>> 0).toString(2).padStart(32, '0')} ignored={32 - bits} isMarked={() => true} />
      <b>{buckets.length > 1 ? `→ old bucket ${buckets[0]}, new bucket ${buckets[1]}` : `→ bucket ${buckets[0]}`}</b>
    </p>
  );
}

function Table({ view, event, name, table }: TableProps): VNode {
  const { rehashIndex, target, entryName = 'key' } = view.dict;
  const { bucketCount, entryCount, buckets, load } = table;
  // A long run of emptied buckets would push the rest out of sight. The last one stays, as its keys may just have left.
  const folded = name === 'main' && !load && bucketCount > MOST_UNFOLDED && rehashIndex! > 2 ? rehashIndex! - 1 : 0;
  return (
    <div class="table" data-table={name} data-long={buckets.length > TALLEST}>
      <h3>
        {target && <b>{name === 'main' ? 'Old table: ' : 'New table: '}</b>}
        {counted(entryCount, entryName)} in {figure(bucketCount)} buckets
        {target && name === 'main' && `, rehash index ${figure(rehashIndex!)}`}
      </h3>
      {load && (
        <Summary
          entryName={entryName}
          table={table}
          load={load}
          rehashIndex={name === 'main' ? rehashIndex : undefined}
        />
      )}
      <ol>
        {folded > 0 && <li class="folded">0 to {folded - 1}: emptied</li>}
        {buckets.slice(folded).map((bucket) => (
          <Bucket key={bucket.bucket} view={view} event={event} name={name} table={table} chain={bucket} />
        ))}
      </ol>
    </div>
  );
}

function Summary(props: {
  entryName: string;
  table: TableView;
  load: number[];
  rehashIndex: number | undefined;
}): VNode {
  const { entryName, table, load, rehashIndex } = props;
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
        Sampled {entryName}s per bucket across the table, from 0 to {tallest.toFixed(1)}. Below, at ▲: buckets{' '}
        {figure(first)} to {figure(last)}.
      </figcaption>
    </figure>
  );
}

/** Whether a phone leaves a row out, so that the marked buckets of both tables are on its screen together. */
function isFar({ dict: { main, target }, marked: { places } }: View, name: TableName, bucket: number): boolean {
  if (!target || places.length < 2 || main.buckets.length + target.buckets.length <= MOST_ON_A_PHONE) return false;
  return !places.some((place) => place.table === name && Math.abs(place.bucket - bucket) <= 1);
}

function Bucket({ view, event, name, table, chain }: TableProps & { chain: BucketView }): VNode {
  const { bucket, keys, notes, count } = chain;
  const departed = name === 'main' && event?.kind === 'bucket-moved' && event.bucket === bucket ? event.moves : [];
  const rehashIndex = name === 'main' ? view.dict.rehashIndex : undefined;
  return (
    <li
      class="bucket"
      aria-current={isMarked(view, name, bucket)}
      data-far={isFar(view, name, bucket)}
      data-emptied={bucket < (rehashIndex ?? 0)}
    >
      <span class="number">
        <b>{String(bucket).padStart(String(table.bucketCount - 1).length)}</b>
        {!table.load && ` ${binary(bucket, Math.log2(table.bucketCount))}`}
      </span>
      <span class="chain">
        {keys.map((key, i) => (
          <span key={i} class="link">
            <Key name={key} view={view} note={notes?.[i]} />
          </span>
        ))}
        {count > keys.length && <span class="link">{figure(count - keys.length)} more</span>}
        {departed.map((move, i) => (
          <span key={i} class="departed">
            {move.key} ⇢ {figure(move.bucket)}
          </span>
        ))}
        {flagsAt(view, name, bucket).map((flag) => (
          <span key={flag} class="flag">
            ◂ {flag}
          </span>
        ))}
      </span>
    </li>
  );
}
