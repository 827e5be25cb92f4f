import type { Bytes } from '../../base/bytes.js';
import { hashTag, slotOf } from '../../base/slots.js';

/** Fewer keys than this burden no node, whatever their share. */
const FEWEST_KEYS = 100;

export interface SlotLoad {
  slot: number;
  keys: number;
  /** The tag of most of them, if any has a majority, and a key that bears it. */
  tag: Bytes;
  example: Bytes;
  /** By how many that tag is ahead in the vote. */
  lead: number;
}

/** Counts the keys that hash tags send to each slot. A running majority vote finds the tag without storing tags. */
export class SlotLoads {
  private readonly loads = new Map<number, SlotLoad>();

  add(key: Bytes): void {
    const tag = hashTag(key);
    if (tag === undefined) return;
    const slot = slotOf(key);
    const load = this.loads.get(slot) ?? this.loads.set(slot, { slot, keys: 0, tag, example: key, lead: 0 }).get(slot)!;
    load.keys++;
    if (load.lead === 0 || (load.tag === tag && key < load.example)) Object.assign(load, { tag, example: key });
    load.lead += load.tag === tag ? 1 : -1;
  }

  /** Fullest first. */
  above(keys: number): SlotLoad[] {
    return [...this.loads.values()]
      .filter((load) => load.keys > keys && load.keys >= FEWEST_KEYS)
      .sort((a, b) => b.keys - a.keys || a.slot - b.slot);
  }
}
