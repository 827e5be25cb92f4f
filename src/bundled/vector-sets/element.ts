import type { Bytes } from '../../base/bytes.js';
import type { StoredVector } from './vectors.js';

export interface Element extends StoredVector {
  readonly name: Bytes;
  /** Later elements have higher ids. */
  id: number;
  /** The highest layer of the graph that it belongs to. */
  readonly level: number;
  /** Usually JSON, but never checked. */
  attributes: Bytes | undefined;
  /** Its neighbours in each layer, once it has joined the graph. */
  links: Element[][] | undefined;
  /** Its place in the set's list of elements. */
  slot: number;
}

export interface Neighbour {
  readonly element: Element;
  readonly distance: number;
}

/** Of two equally near, the later comes first. A distance that is no number comes last. */
export function nearestFirst(a: Neighbour, b: Neighbour): number {
  return (
    a.distance - b.distance ||
    Number(Number.isNaN(a.distance)) - Number(Number.isNaN(b.distance)) ||
    b.element.id - a.element.id
  );
}
