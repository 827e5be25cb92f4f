import type { SortedList } from '../../structures/sorted-list.js';
import type { StreamId } from './id.js';

// Redis finds a stream's nodes through a radix tree over the 16 bytes of their ids. The number of nodes in that tree
// shows in XINFO and decides whether UNLINK frees lazily. It depends only on the set of ids, so it can be counted
// without building the tree: a leaf for each id, a fork wherever ids part, and one node for each unforked stretch.

const ID_BYTES = 16;

/** The root, which an empty tree also has. */
export const EMPTY_TREE_NODES = 1;

type Keyed = { readonly id: StreamId };

/** How many leading bytes `id` shares with `other`; -1 if there is no other. */
function sharedBytes(id: StreamId, other: Keyed | undefined): number {
  if (other === undefined) return -1;
  return id === other.id ? ID_BYTES : ID_BYTES - Math.ceil((id ^ other.id).toString(16).length / 2);
}

/** How many more tree nodes there are with `id` than without it. `others` must not hold `id`. */
export function treeNodesAddedBy<Item extends Keyed>(id: StreamId, others: SortedList<StreamId, Item>): number {
  if (others.size === 0) return 1;
  const depth = Math.max(sharedBytes(id, others.before(id)), sharedBytes(id, others.atOrAfter(id)));
  const leafAndItsStretch = depth < ID_BYTES - 1 ? 2 : 1;

  const span = 1n << BigInt(8 * (ID_BYTES - depth));
  const low = id - (id % span);
  const high = low + span;
  const forkBelow = sharedBytes(others.atOrAfter(low)!.id, others.before(high));
  if (forkBelow === depth) return leafAndItsStretch;

  // The id leaves in the middle of a stretch. That node becomes a fork, and what remains on either side is new.
  const forkAbove = Math.max(sharedBytes(id, others.before(low)), sharedBytes(id, others.atOrAfter(high)));
  return leafAndItsStretch + Number(depth > forkAbove + 1) + Number(forkBelow > depth + 1);
}
