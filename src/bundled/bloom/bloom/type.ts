// A Bloom filter's stored forms. Its dump and its SCANDUMP header have Redis's fields, in Redis's order.

import { defineType } from '../../../modules/define.js';
import { ensure, listOf } from '../../checks.js';
import { setUint64, uint64At } from '../chunks.js';
import { checkSize, LARGEST_EXPANSION } from '../limits.js';
import { finite, fromBase64, ofLength, toBase64, viewOf, whole } from '../stored.js';
import { BloomFilter, type Layer, type LayerShape, shapeFor, sizeOfLayers } from './filter.js';

export interface BloomFixture {
  readonly expansion: number;
  readonly scales: boolean;
  readonly layers: readonly {
    capacity: number;
    errorRate: number;
    hashes: number;
    bytes: number;
    items: number;
    bits: string;
  }[];
}

const VERSION = 4;
/** Option bits. These two say that hashes have 64 bits and that sizes are not rounded to a power of two. */
const PLAIN = 0b0101;
const NON_SCALING = 0b1000;
/** The error rate halves with each layer, and a double can be halved only so often. */
const MOST_LAYERS = 1075;
const HEADER_BYTES = 20;
const LAYER_HEADER_BYTES = 53;

type LayerHeader = LayerShape & { items: number };

function optionsOf(filter: BloomFilter): number {
  return filter.scales ? PLAIN : PLAIN | NON_SCALING;
}

function scalesIn(options: unknown): boolean {
  ensure(options === PLAIN || options === (PLAIN | NON_SCALING), 'it has the hashing of an early RedisBloom');
  return options === PLAIN;
}

function checkedRate(errorRate: unknown): number {
  const rate = finite('errorRate', errorRate);
  ensure(rate > 0 && rate < 1, 'errorRate must be between 0 and 1');
  return rate;
}

/** The numbers of bits and of hashes decide where an item's bits are, so they are kept and not worked out again. */
function checkedLayer(stored: Record<keyof Omit<LayerHeader, 'byteLength'> | 'bitLength', unknown>): LayerHeader {
  const capacity = whole('capacity', stored.capacity, 1);
  const layer = {
    capacity,
    errorRate: checkedRate(stored.errorRate),
    bitsPerItem: finite('the bits for each item', stored.bitsPerItem),
    hashes: whole('the number of hashes', stored.hashes, 1, MOST_LAYERS),
    byteLength: whole('the number of bytes', Number(stored.bitLength) / 8, 1, Number.MAX_VALUE),
    items: whole('items', stored.items, 0, capacity),
  };
  checkSize(Math.max(layer.byteLength, shapeFor(capacity, layer.errorRate).byteLength));
  return layer;
}

/** `bitsOf` is asked for a layer's bits only once they are known to fit. */
function assemble(
  count: unknown,
  expansion: unknown,
  scales: boolean,
  layerAt: (index: number) => LayerHeader,
  bitsOf: (layer: LayerHeader, index: number) => Uint8Array,
): BloomFilter {
  const length = whole('the number of layers', count, 1, scales ? MOST_LAYERS : 1);
  const filter = new BloomFilter([], whole('expansion', expansion, scales ? 1 : 0, LARGEST_EXPANSION), scales);
  for (let index = 0; index < length; index++) {
    const layer = layerAt(index);
    checkSize(sizeOfLayers([...filter.layers, layer]));
    const bits = bitsOf(layer, index);
    filter.layers.push({ ...layer, bits });
  }
  return filter;
}

export function headerOf(filter: BloomFilter): Uint8Array {
  const header = new Uint8Array(HEADER_BYTES + LAYER_HEADER_BYTES * filter.layers.length);
  const view = viewOf(header);
  setUint64(view, 0, filter.items);
  view.setUint32(8, filter.layers.length, true);
  view.setUint32(12, optionsOf(filter), true);
  view.setUint32(16, filter.expansion, true);
  for (const [index, layer] of filter.layers.entries()) {
    const at = HEADER_BYTES + LAYER_HEADER_BYTES * index;
    setUint64(view, at, layer.byteLength);
    setUint64(view, at + 8, 8 * layer.byteLength);
    setUint64(view, at + 16, layer.items);
    view.setFloat64(at + 24, layer.errorRate, true);
    view.setFloat64(at + 32, layer.bitsPerItem, true);
    view.setUint32(at + 40, layer.hashes, true);
    setUint64(view, at + 44, layer.capacity);
  }
  return header;
}

/** A filter with no bit set yet. */
export function fromHeader(header: Uint8Array): BloomFilter {
  const view = viewOf(header);
  const length = whole('the number of layers', view.getUint32(8, true), 1, MOST_LAYERS);
  ofLength('the header', header, HEADER_BYTES + LAYER_HEADER_BYTES * length);
  const layers = Array.from({ length }, (_, index) => {
    const at = HEADER_BYTES + LAYER_HEADER_BYTES * index;
    const layer = checkedLayer({
      bitLength: uint64At(view, at + 8),
      items: uint64At(view, at + 16),
      errorRate: view.getFloat64(at + 24, true),
      bitsPerItem: view.getFloat64(at + 32, true),
      hashes: view.getUint32(at + 40, true),
      capacity: uint64At(view, at + 44),
    });
    ensure(uint64At(view, at) === layer.byteLength && view.getUint8(at + 52) === 0, 'its sizes disagree');
    return layer;
  });
  checkSize(sizeOfLayers(layers));
  const emptyBits = ({ byteLength }: LayerHeader): Uint8Array => new Uint8Array(byteLength);
  const scales = scalesIn(view.getUint32(12, true));
  const filter = assemble(length, view.getUint32(16, true), scales, (index) => layers[index], emptyBits);
  ensure(filter.items === uint64At(view, 0), 'its counts of items disagree');
  return filter;
}

function fixtureOf({ capacity, errorRate, hashes, items, bits }: Layer): BloomFixture['layers'][number] {
  return { capacity, errorRate, hashes, bytes: bits.length, items, bits: toBase64(bits) };
}

export const BLOOM = defineType<BloomFilter, BloomFixture>({
  name: 'MBbloom--',
  version: VERSION,
  refusesCopy: true,
  size: (filter) => filter.size,
  copy: (filter) => filter.copy(),

  save(filter, writer) {
    for (const field of [filter.items, filter.layers.length, optionsOf(filter), filter.expansion])
      writer.unsigned(field);
    for (const layer of filter.layers) {
      writer.unsigned(layer.capacity);
      writer.double(layer.errorRate);
      writer.unsigned(layer.hashes);
      writer.double(layer.bitsPerItem);
      writer.unsigned(8 * layer.byteLength);
      // The power of two that the size was rounded to: none.
      writer.unsigned(0);
      writer.string(layer.bits);
      writer.unsigned(layer.items);
    }
  },

  load(reader, version) {
    ensure(version === VERSION, `version ${version} is from an early RedisBloom`);
    const [items, count, options, expansion] = Array.from({ length: 4 }, () => reader.unsigned());
    const readLayer = (): LayerHeader => {
      const layer = checkedLayer({
        capacity: reader.unsigned(),
        errorRate: reader.double(),
        hashes: reader.unsigned(),
        bitsPerItem: reader.double(),
        bitLength: reader.unsigned(),
        items: 0,
      });
      ensure(reader.unsigned() === 0, 'its size is rounded to a power of two');
      return layer;
    };
    const readBits = (layer: LayerHeader): Uint8Array => {
      const bits = ofLength('bits', reader.bytes(), layer.byteLength);
      layer.items = whole('items', reader.unsigned(), 0, layer.capacity);
      return bits;
    };
    const filter = assemble(count, expansion, scalesIn(options), readLayer, readBits);
    ensure(filter.items === Number(items), 'its counts of items disagree');
    return filter;
  },

  digest: ({ expansion, scales, layers }) => [
    [scales ? expansion : 0],
    ...layers.map((layer, index) => [index, layer.capacity, layer.errorRate, layer.hashes, layer.items, layer.bits]),
  ],

  toFixture: ({ expansion, scales, layers }) => ({ expansion, scales, layers: layers.map(fixtureOf) }),

  fromFixture({ expansion, scales, layers }) {
    ensure(typeof scales === 'boolean', 'scales must be true or false');
    return assemble(
      listOf(layers, 'layers').length,
      expansion,
      scales,
      (index) => {
        const layer = layers[index];
        const { bitsPerItem } = shapeFor(1, checkedRate(layer.errorRate));
        return checkedLayer({ ...layer, bitsPerItem, bitLength: 8 * whole('bytes', layer.bytes, 1) });
      },
      ({ byteLength }, index) => fromBase64('bits', layers[index].bits, byteLength),
    );
  },
});
