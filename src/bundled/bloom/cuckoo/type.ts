// A cuckoo filter's stored forms. Its dump and its SCANDUMP header have Redis's fields, in Redis's order.

import { defineType } from '../../../modules/define.js';
import { ensure, listOf } from '../../checks.js';
import { setUint64, uint64At } from '../chunks.js';
import { checkSize, LARGEST_EXPANSION } from '../limits.js';
import { fromBase64, ofLength, statistic, toBase64, viewOf, whole } from '../stored.js';
import { CuckooFilter, type CuckooShape, MOST_TABLES, powerOfTwoFrom, sizeWith, tableLength } from './filter.js';

export interface CuckooFixture extends CuckooShape {
  readonly items: number;
  readonly deletes: number;
  readonly tables: readonly string[];
}

const VERSION = 4;
const HEADER_BYTES = 38;
export const LARGEST_BUCKET = 255;
export const MOST_ITERATIONS = 65_535;

/** `tableOf` is asked for the tables only once all are known to fit. */
function assemble(
  stored: Record<keyof CuckooFixture, unknown>,
  tableOf: (length: number, index: number) => Uint8Array,
): CuckooFilter {
  const shape = {
    buckets: whole('buckets', stored.buckets, 1),
    bucketSize: whole('bucketSize', stored.bucketSize, 1, LARGEST_BUCKET),
    maxIterations: whole('maxIterations', stored.maxIterations, 1, MOST_ITERATIONS),
    expansion: whole('expansion', stored.expansion, 0, LARGEST_EXPANSION),
  };
  const length = whole('the number of tables', stored.tables, 1, shape.expansion === 0 ? 1 : MOST_TABLES);
  checkSize(sizeWith(shape, length));
  for (const name of ['buckets', 'expansion'] as const) {
    ensure(powerOfTwoFrom(shape[name]) === shape[name], `${name} must be a power of two`);
  }
  const [items, deletes] = [statistic('items', stored.items), statistic('deletes', stored.deletes)];
  const tables = Array.from({ length }, (_, index) => tableOf(tableLength(shape, index), index));
  return new CuckooFilter(shape, tables, items, deletes);
}

export function headerOf({ shape, items, deletes, tables }: CuckooFilter): Uint8Array {
  const header = new Uint8Array(HEADER_BYTES);
  const view = viewOf(header);
  setUint64(view, 0, items);
  setUint64(view, 8, shape.buckets);
  setUint64(view, 16, deletes);
  setUint64(view, 24, tables.length);
  view.setUint16(32, shape.bucketSize, true);
  view.setUint16(34, shape.maxIterations, true);
  view.setUint16(36, shape.expansion, true);
  return header;
}

/** A filter whose tables are still empty. */
export function fromHeader(header: Uint8Array): CuckooFilter {
  const view = viewOf(ofLength('the header', header, HEADER_BYTES));
  const stored = {
    items: uint64At(view, 0),
    buckets: uint64At(view, 8),
    deletes: uint64At(view, 16),
    tables: uint64At(view, 24),
    bucketSize: view.getUint16(32, true),
    maxIterations: view.getUint16(34, true),
    expansion: view.getUint16(36, true),
  };
  return assemble(stored, (length) => new Uint8Array(length));
}

function figuresOf({ shape, items, deletes, tables }: CuckooFilter): number[] {
  return [tables.length, shape.buckets, items, deletes, shape.bucketSize, shape.maxIterations, shape.expansion];
}

export const CUCKOO = defineType<CuckooFilter, CuckooFixture>({
  name: 'MBbloomCF',
  version: VERSION,
  refusesCopy: true,
  size: (filter) => filter.size,
  copy: (filter) => filter.copy(),

  save(filter, writer) {
    for (const figure of figuresOf(filter)) writer.unsigned(figure);
    for (const table of filter.tables) {
      writer.unsigned(table.length / filter.shape.bucketSize);
      writer.string(table);
    }
  },

  load(reader, version) {
    ensure(version === VERSION, `version ${version} is from an early RedisBloom`);
    const figures = Array.from({ length: 7 }, () => reader.unsigned());
    const [tables, buckets, items, deletes, bucketSize, maxIterations, expansion] = figures;
    return assemble({ tables, buckets, items, deletes, bucketSize, maxIterations, expansion }, (length) => {
      ensure(reader.unsigned() === length / Number(bucketSize), "a table's buckets do not follow from the expansion");
      return ofLength('a table', reader.bytes(), length);
    });
  },

  digest: (filter) => [figuresOf(filter), ...filter.tables.map((table, index) => [index, table])],
  toFixture: ({ shape, items, deletes, tables }) => ({ ...shape, items, deletes, tables: tables.map(toBase64) }),
  fromFixture: (fixture) =>
    assemble({ ...fixture, tables: listOf(fixture.tables, 'tables').length }, (length, index) =>
      fromBase64('a table', fixture.tables[index], length),
    ),
});
