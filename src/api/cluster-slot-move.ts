import { bytesToText } from '../base/bytes.js';
import { type Key, toBytes } from '../base/inputs.js';
import { moveKey } from '../cluster/moving.js';
import type { ClusterNode } from './cluster-node.js';
import { keySlot } from './key-slot.js';

/** A slot on its way from one node to another. */
export class SlotMove {
  readonly slot: number;
  readonly from: ClusterNode;
  readonly to: ClusterNode;

  /** @internal */
  constructor(slot: number, from: ClusterNode, to: ClusterNode) {
    this.slot = slot;
    this.from = from;
    this.to = to;
    if (from === to) throw new Error(`That node already owns slot ${slot}`);
    if (!to.member.isMaster) throw new Error('A slot can only move to a master');
    // Keys that have already gone to a third node would be left behind there.
    if ((from.member.migrating.get(slot) ?? to.member) !== to.member) {
      throw new Error(`Slot ${slot} is already moving to another node`);
    }
    this.checkBothUp();
    to.member.importing.set(slot, from.member);
    from.member.migrating.set(slot, to.member);
  }

  /** The slot's keys that have not moved yet. */
  remainingKeys(): string[] {
    return this.from.member.keysIn(this.slot).map(bytesToText);
  }

  /** Moves one key with its TTL, as MIGRATE does. Returns false if the old owner does not have it. */
  moveKey(key: Key): boolean {
    if (keySlot(key) !== this.slot) throw new RangeError(`The key is in slot ${keySlot(key)}, not ${this.slot}`);
    this.checkUnderWay();
    return moveKey(this.from.member, this.to.member, toBytes(key));
  }

  /** Moves the remaining keys, and gives the slot to the new owner. The old one stays a master, even with no slots. */
  finish(): void {
    this.checkUnderWay();
    const [from, to] = [this.from.member, this.to.member];
    for (const key of from.keysIn(this.slot)) moveKey(from, to, key);
    const { topology } = from;
    topology.migration.pausedFor(() => {
      for (const member of [to, from]) topology.settleSlot(member, this.slot, to);
    });
  }

  private checkUnderWay(): void {
    if (this.from.member.migrating.get(this.slot) !== this.to.member || !this.to.member.isMaster) {
      throw new Error(`This move of slot ${this.slot} has ended`);
    }
    this.checkBothUp();
  }

  private checkBothUp(): void {
    if (!this.from.isUp || !this.to.isUp) throw new Error(`Slot ${this.slot} cannot move while either node is stopped`);
  }
}
