// A walk keeps account of each slot, since slots move between masters while it runs. A lone server counts as one slot.
//
// A SCAN of a master covers the slots that stood still there from its first page to its last. A slot that is half moved
// is covered by a SCAN of its source and then one of its destination, since its keys go only that way. Any other slot is
// left for the next round.
import { SLOT_COUNT } from '../../base/slots.js';
import type { ClusterNode, ClusterView } from '../servers/cluster-view.js';
import type { Topology } from '../servers/roster.js';
import { stampOf } from './stamp.js';

const TO_DO = 't';
const DONE = 'd';
/** The source has been scanned. This and the next two are followed by the stamp of the move. */
const SENT = 's';
/** The last three are claims: how the slot has stood on the master that is being scanned, at every page so far. */
const LEAVING = 'l';
const ARRIVING = 'a';
const OWNED = 'o';

const RUN = /^(\d{1,5})([tdo]|[sla][0-9a-f]{1,8})$/;

/** How each slot stands on one master, as a claim. Undefined if the master has no part in it. */
export type Standing = (slot: number) => string | undefined;

function isClaim(mark: string): boolean {
  return mark === OWNED || mark[0] === LEAVING || mark[0] === ARRIVING;
}

function importerOf(slot: number, { masters }: Topology): string | undefined {
  return masters.find(({ view }) => view?.importing.has(slot))?.id;
}

/** The epoch tells a move from a later one between the same two masters. */
function stampOfMove(source: ClusterNode | undefined, destination: string): string {
  return stampOf(`${source?.id} ${source?.epoch} ${destination}`);
}

export function standingOn(view: ClusterView | undefined, topology: Topology): Standing {
  if (!view) return () => OWNED;
  const { self, migrating, importing } = view;
  if (!self.isMaster) return () => undefined;
  const imported = new Set(topology.masters.flatMap((master) => [...(master.view?.importing ?? [])]));
  return (slot) => {
    const owner = view.ownerOf(slot);
    if (owner !== self) return importing.has(slot) ? ARRIVING + stampOfMove(owner, self.id) : undefined;
    // A source can forget a move, as in a failover, while the destination still has the keys.
    const destination = migrating.get(slot) ?? (imported.has(slot) ? importerOf(slot, topology) : undefined);
    return destination === undefined || destination === self.id ? OWNED : LEAVING + stampOfMove(self, destination);
  };
}

export class Coverage {
  /** The slots that the master being scanned may cover. */
  readonly claimed = new Set<number>();
  private readonly marks: string[];
  /** Kept, since each page needs it and few change it. */
  private text: string | undefined = undefined;

  static none({ isCluster }: Topology): Coverage {
    return new Coverage(new Array(isCluster ? SLOT_COUNT : 1).fill(TO_DO));
  }

  /** Reads what `toString` gave. Undefined for anything else. */
  static parse(text: string): Coverage | undefined {
    const marks: string[] = [];
    for (const run of text.split('_', SLOT_COUNT + 1)) {
      const [, length, mark] = RUN.exec(run) ?? [];
      if (!mark || marks.length + Number(length) > SLOT_COUNT) return undefined;
      for (let i = Number(length); i > 0; i--) marks.push(mark);
    }
    return marks.length === 1 || marks.length === SLOT_COUNT ? new Coverage(marks) : undefined;
  }

  private constructor(marks: string[]) {
    this.marks = marks;
    for (let slot = 0; slot < marks.length; slot++) if (isClaim(marks[slot])) this.claimed.add(slot);
  }

  get isCluster(): boolean {
    return this.marks.length > 1;
  }

  /** How many slots are not covered yet. */
  get left(): number {
    return this.marks.reduce((count, mark) => (mark === DONE ? count : count + 1), 0);
  }

  /** At the start of a master's scan. */
  claim(standing: Standing): void {
    this.marks.forEach((mark, slot) => {
      const claim = mark === DONE ? undefined : standing(slot);
      if (claim === undefined) return;
      const isSent = mark === SENT + claim.slice(1);
      if (claim[0] === (isSent ? LEAVING : ARRIVING)) return;
      this.mark(slot, claim);
    });
  }

  /** After each page: gives up the slots that no longer stand as they did. */
  confirm(standing: Standing): void {
    for (const slot of this.claimed) if (standing(slot) !== this.marks[slot]) this.mark(slot, TO_DO);
  }

  /** Every key that the master has in these claimed slots has been seen. */
  finish(slots: readonly number[]): void {
    for (const slot of slots) {
      const mark = this.marks[slot];
      this.mark(slot, mark[0] === LEAVING ? SENT + mark.slice(1) : DONE);
    }
  }

  reopen(slots: readonly number[]): void {
    for (const slot of slots) this.mark(slot, TO_DO);
  }

  /** Between rounds: closes the slots with nowhere left to look. */
  closeDeadEnds(topology: Topology): void {
    const views = topology.masters.flatMap(({ view }) => view ?? []);
    const standings = views.map((view) => standingOn(view, topology));
    const isDeadEnd = (mark: string, slot: number): boolean => {
      const isUnowned = views.every((view) => view.ownerOf(slot) === undefined);
      if (isUnowned || mark[0] !== SENT) return isUnowned;
      // A move that its destination knows nothing of has sent no keys.
      const isStillLeaving = standings.some((standing) => standing(slot) === LEAVING + mark.slice(1));
      return isStillLeaving && importerOf(slot, topology) === undefined;
    };
    if (views.length === 0) return;
    this.marks.forEach((mark, slot) => {
      if (mark !== DONE && isDeadEnd(mark, slot)) this.mark(slot, DONE);
    });
  }

  /** Runs of like slots, such as `5461d_5462o_5461t`. */
  toString(): string {
    if (this.text !== undefined) return this.text;
    const { marks } = this;
    const runs: string[] = [];
    for (let start = 0, end = 1; start < marks.length; end++) {
      if (marks[end] === marks[start]) continue;
      runs.push(`${end - start}${marks[start]}`);
      start = end;
    }
    this.text = runs.join('_');
    return this.text;
  }

  private mark(slot: number, mark: string): void {
    this.marks[slot] = mark;
    this.text = undefined;
    if (isClaim(mark)) this.claimed.add(slot);
    else this.claimed.delete(slot);
  }
}
