import type { ValueContext } from '../../values/context.js';
import { ListValue } from '../../values/list.js';
import { Listpack } from '../../values/list-pack.js';
import { Quicklist } from '../../values/list-quicklist.js';
import { ensure } from '../errors.js';
import type { RdbInput } from '../input.js';
import { ListpackReader, packListpack } from '../listpack.js';
import type { RdbOutput } from '../output.js';

const PLAIN_NODE = 1;
const PACKED_NODE = 2;
/** A node is at most 64 KiB, and an element at least two bytes. */
const MOST_NODE_ELEMENTS = 2 ** 15;

/** The nodes stay as they were, whatever `list-max-listpack-size` is here. */
export function readList(input: RdbInput, context: ValueContext): ListValue {
  const quicklist = new Quicklist(context.settings['list-max-listpack-size']);
  for (let nodes = input.count(); nodes > 0; nodes--) {
    const kind = input.number();
    ensure(kind === PLAIN_NODE || kind === PACKED_NODE, 'a list has a node of an unknown kind');
    const pack = kind === PLAIN_NODE ? new Listpack([input.string()]) : readNode(new ListpackReader(input.blob()));
    if (pack.size > 0) quicklist.append(pack, kind === PLAIN_NODE);
  }
  return ListValue.ofNodes(quicklist, context);
}

function readNode(elements: ListpackReader): Listpack {
  ensure(elements.remaining <= MOST_NODE_ELEMENTS, 'a list has a node with too many elements');
  return new Listpack(Array.from({ length: elements.remaining }, () => elements.text()));
}

export function writeList(output: RdbOutput, list: ListValue): void {
  const { quicklist } = list;
  output.number(quicklist?.nodeCount ?? 1);
  for (const { pack, isPlain } of quicklist?.nodes() ?? [{ pack: { elements: list.elements() }, isPlain: false }]) {
    output.number(isPlain ? PLAIN_NODE : PACKED_NODE);
    output.string(isPlain ? pack.elements[0] : packListpack(pack.elements));
  }
}
