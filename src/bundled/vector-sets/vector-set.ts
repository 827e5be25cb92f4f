import type { Bytes } from '../../base/bytes.js';
import { murmur64 } from '../../base/murmur.js';
import { SortedList } from '../../structures/sorted-list.js';
import { type Element, type Neighbour, nearestFirst } from './element.js';
import { Graph } from './graph.js';
import { distance, type Projection, type Quantization, type StoredVector, storedBytes } from './vectors.js';

export const DEFAULT_M = 16;
export const LEAST_M = 4;
export const MOST_M = 4096;
export const TOP_LEVEL = 16;

const BYTES = { set: 256, element: 160, link: 8 };

/** What the first VADD settles. */
export interface Shape {
  /** Of the stored vectors, and so after any projection. */
  readonly dimension: number;
  readonly quantization: Quantization;
  /** How many links an element has in each upper layer of the graph. */
  readonly m: number;
  readonly projection: Projection | undefined;
}

export type Entry = StoredVector & Pick<Element, 'name' | 'attributes'> & Partial<Pick<Element, 'id' | 'level'>>;

/** A quarter of each layer reaches the next. Redis throws dice; a hash gives a replica the same levels. */
function levelFor(name: Bytes): number {
  return Math.clz32(Number(BigInt.asUintN(32, murmur64(name, 0n)))) >> 1;
}

export class VectorSet {
  readonly shape: Shape;
  readonly byName = new SortedList<Bytes, Element>((element) => element.name);
  /** In no order, for searches and random picks. */
  readonly elements: Element[] = [];
  /** For VINFO. One that has been loaded or copied gets it when first asked. */
  uid: number | undefined;
  lastId = 0;
  attributeCount = 0;
  bytes: number;
  private readonly graph: Graph;
  /** Those that have yet to join the graph. Nothing is spent on links until somebody needs them. */
  private readonly unlinked = new Set<Element>();
  private readonly countByLevel = new Array<number>(TOP_LEVEL + 1).fill(0);

  constructor(shape: Shape) {
    this.shape = shape;
    this.bytes = BYTES.set + (shape.projection?.matrix.byteLength ?? 0);
    this.graph = new Graph(shape.dimension, shape.m);
  }

  get size(): number {
    return this.elements.length;
  }

  get topLevel(): number {
    return this.countByLevel.reduce((top, count, level) => (count > 0 ? level : top), 0);
  }

  /** Makes room for later ids. Only their order matters. */
  renumber(): void {
    this.lastId = 0;
    for (const element of this.elements.toSorted((a, b) => a.id - b.id)) element.id = ++this.lastId;
  }

  /** The name must be new. */
  add(entry: Entry): Element {
    const { name, components, norm, range, id = this.lastId + 1, level = levelFor(name) } = entry;
    const slot = this.size;
    const element: Element = {
      name,
      components,
      norm,
      range,
      id,
      level,
      attributes: undefined,
      links: undefined,
      slot,
    };
    this.lastId = Math.max(this.lastId, id);
    this.elements.push(element);
    this.byName.add(element);
    this.unlinked.add(element);
    this.tally(element, 1);
    this.setAttributes(element, entry.attributes);
    return element;
  }

  remove(element: Element): void {
    const last = this.elements.pop()!;
    if (last !== element) this.elements[element.slot] = Object.assign(last, { slot: element.slot });
    this.byName.remove(element);
    if (!this.unlinked.delete(element)) this.graph.remove(element);
    this.tally(element, -1);
    this.setAttributes(element, undefined);
  }

  setAttributes(element: Element, attributes: Bytes | undefined): void {
    this.attributeCount += Number(attributes !== undefined) - Number(element.attributes !== undefined);
    this.bytes += (attributes?.length ?? 0) - (element.attributes?.length ?? 0);
    element.attributes = attributes;
  }

  /** Looks at every element. `accepts` is asked only about one that is near enough to be among the results. */
  nearest(query: StoredVector, count: number, farthest: number, accepts: (element: Element) => boolean): Neighbour[] {
    let found: Neighbour[] = [];
    let limit = farthest;
    for (const element of this.elements) {
      const away = distance(query, element, this.shape.dimension);
      if (away > limit || !accepts(element)) continue;
      if (found.push({ element, distance: away }) < 2 * count) continue;
      found = found.sort(nearestFirst).slice(0, count);
      if (found[count - 1].distance < limit) limit = found[count - 1].distance;
    }
    return found.sort(nearestFirst).slice(0, count);
  }

  /** The graph, once every element has its links. */
  linked(): Graph {
    for (const element of this.unlinked) this.graph.add(element);
    this.unlinked.clear();
    return this.graph;
  }

  /** Takes the links that a dump or the original of a copy has for an element. */
  adoptLinks(element: Element, links: Element[][]): void {
    element.links = links;
    this.unlinked.delete(element);
    if (element.level > (this.graph.entry?.level ?? -1)) this.graph.entry = element;
  }

  /** Vectors never change, so the copy shares them. */
  copy(): VectorSet {
    const copy = new VectorSet(this.shape);
    const twins = this.elements.map((element) => copy.add(element));
    for (const { links, slot } of this.elements) {
      const twinLinks = links?.map((layer) => layer.map((neighbour) => twins[neighbour.slot]));
      if (twinLinks) copy.adoptLinks(twins[slot], twinLinks);
    }
    copy.lastId = this.lastId;
    return copy;
  }

  private tally({ name, level }: Element, sign: 1 | -1): void {
    const { quantization, dimension, m } = this.shape;
    const linkBytes = BYTES.link * m * (2 + level);
    this.bytes += sign * (BYTES.element + name.length + storedBytes(quantization, dimension) + linkBytes);
    this.countByLevel[level] += sign;
  }
}
