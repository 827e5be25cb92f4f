// Redis's own fields for a vector set. After a header, each element has its name, attributes and vector, and then a list
// of numbers: its id, its level, its links in each layer, and its norm and range.

import { exactBytes, exactText } from '../../base/exact-text.js';
import type { Int64 } from '../../base/integers.js';
import type { DumpReader, DumpWriter } from '../../values/module/definition.js';
import { ensure } from '../checks.js';
import type { Element } from './element.js';
import type { Graph } from './graph.js';
import { DEFAULT_M, LEAST_M, MOST_M, TOP_LEVEL, VectorSet } from './vector-set.js';
import { bytesOf, componentsIn, MOST_DIMENSIONS, type Projection, QUANTIZATIONS, storedBytes } from './vectors.js';

const HAS = { projection: 1, attributes: 2 };
/** It stands in the top byte of an element's level. From version 1, each layer also names its farthest link. */
const ELEMENT_VERSION = 1;
const VERSION_UNIT = 2 ** 24;

function bitsOf(float: number): bigint {
  return BigInt(new Uint32Array(Float32Array.of(float).buffer)[0]);
}

function floatFrom(bits: bigint): number {
  return new Float32Array(Uint32Array.of(Number(BigInt.asUintN(32, bits))).buffer)[0];
}

function layerNumbers(element: Element, layer: number, graph: Graph): Int64[] {
  const links = element.links![layer];
  const distances = links.map((neighbour) => graph.measure(element, neighbour).distance);
  const farthest = distances.reduce((best, each, at) => (each > distances[best] ? at : best), 0);
  return [
    links.length,
    Math.max(links.length, graph.capacity(layer)),
    ...links.map(({ id }) => id),
    (bitsOf(Math.max(0, distances[farthest] ?? 0)) << 32n) | BigInt(farthest),
  ];
}

export function save(set: VectorSet, writer: DumpWriter): void {
  const { dimension, quantization, m, projection } = set.shape;
  const graph = set.linked();
  writer.unsigned(dimension);
  writer.unsigned(set.size);
  writer.unsigned((m << 8) | QUANTIZATIONS.indexOf(quantization));
  writer.unsigned((projection ? HAS.projection : 0) | (set.attributeCount > 0 ? HAS.attributes : 0));
  if (projection) {
    writer.unsigned(projection.inputDimension);
    writer.string(bytesOf(projection.matrix));
  }
  for (const element of [...set.elements].sort((a, b) => b.id - a.id)) {
    writer.string(exactText(element.name));
    if (set.attributeCount > 0) writer.string(exactText(element.attributes ?? ''));
    writer.string(bytesOf(element.components));
    const numbers = [
      element.id,
      ELEMENT_VERSION * VERSION_UNIT + element.level,
      ...element.links!.flatMap((_, layer) => layerNumbers(element, layer, graph)),
      (bitsOf(element.range) << 32n) | bitsOf(element.norm),
    ];
    writer.unsigned(numbers.length);
    for (const number of numbers) writer.unsigned(number);
  }
}

function loadBuffer(reader: DumpReader, length: number, what: string): ArrayBuffer {
  const bytes = reader.bytes();
  ensure(bytes.length === length, `${what} has the wrong size`);
  return bytes.slice().buffer;
}

function loadDimension(reader: DumpReader): number {
  const dimension = Number(reader.unsigned());
  ensure(dimension >= 1 && dimension <= MOST_DIMENSIONS, 'a dimension is out of range');
  return dimension;
}

function loadProjection(reader: DumpReader, dimension: number): Projection {
  const inputDimension = loadDimension(reader);
  const matrix = new Float32Array(loadBuffer(reader, 4 * inputDimension * dimension, 'the projection'));
  return { inputDimension, matrix };
}

/** Gives the new element, and the ids that it links to in each layer. */
function loadElement(reader: DumpReader, set: VectorSet, hasAttributes: boolean): [Element, number[][]] {
  const { quantization, dimension } = set.shape;
  const name = exactBytes(reader.string());
  ensure(set.byName.get(name) === undefined, 'an element is there twice');
  const attributes = (hasAttributes && exactBytes(reader.string())) || undefined;
  const components = componentsIn(loadBuffer(reader, storedBytes(quantization, dimension), 'a vector'), quantization);

  let left = reader.count();
  const take = (): Int64 => {
    ensure(left-- > 0, "an element's numbers end too soon");
    return reader.unsigned();
  };
  const id = Number(take());
  const versionAndLevel = Number(take());
  const [version, level] = [Math.floor(versionAndLevel / VERSION_UNIT), versionAndLevel % VERSION_UNIT];
  ensure(Number.isSafeInteger(id) && level <= TOP_LEVEL, "an element's id or level is out of range");
  ensure(version <= ELEMENT_VERSION, `version ${version} of an element is not supported`);
  const layers = Array.from({ length: level + 1 }, () => {
    const [count, capacity] = [take(), take()];
    ensure(count <= capacity && count <= left, 'an element has too many links');
    const ids = Array.from({ length: Number(count) }, () => Number(take()));
    if (version >= 1) take();
    return ids;
  });
  const scales = BigInt(take());
  ensure(left === 0, "an element's numbers are left over");
  const [norm, range] = [floatFrom(scales), floatFrom(scales >> 32n)];
  return [set.add({ name, attributes, components, norm, range, id, level }), layers];
}

function restoreLinks(set: VectorSet, loaded: readonly [Element, number[][]][]): void {
  const byId = new Map(
    loaded.map(([element, layers]) => [element.id, { element, layers: layers.map((ids) => new Set(ids)) }]),
  );
  ensure(byId.size === loaded.length, 'two elements have the same id');
  for (const [element, layers] of loaded) {
    const links = layers.map((ids, layer) => {
      ensure(byId.get(element.id)!.layers[layer].size === ids.length, 'a link is there twice');
      return ids.map((id) => {
        const other = byId.get(id);
        ensure(id !== element.id && other?.layers[layer]?.has(element.id), 'a link does not go both ways');
        return other!.element;
      });
    });
    set.adoptLinks(element, links);
  }
}

export function load(reader: DumpReader): VectorSet {
  const dimension = loadDimension(reader);
  const length = reader.count();
  const options = Number(reader.unsigned());
  const [quantization, m] = [QUANTIZATIONS[options % 256], Math.floor(options / 256) || DEFAULT_M];
  ensure(quantization !== undefined && m >= LEAST_M && m <= MOST_M, 'its quantisation or its M is unknown');
  const flags = Number(reader.unsigned());
  const projection = flags & HAS.projection ? loadProjection(reader, dimension) : undefined;
  const set = new VectorSet({ dimension, quantization, m, projection });
  const loaded = Array.from({ length }, () => loadElement(reader, set, (flags & HAS.attributes) !== 0));
  restoreLinks(set, loaded);
  if (set.lastId > Number.MAX_SAFE_INTEGER / 2) set.renumber();
  return set;
}
