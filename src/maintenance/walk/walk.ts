import type { Bytes } from '../../base/bytes.js';
import { slotOf } from '../../base/slots.js';
import { Dict } from '../../structures/dict.js';
import { pause } from '../pause.js';
import { waitAfter } from '../servers/patience.js';
import type { Master } from '../servers/roster.js';
import type { Origin, Servers } from '../servers/servers.js';
import { standingOn } from './coverage.js';
import { type Filters, listSlot, type Page, proofOf, scanPage } from './pages.js';
import { type Progress, readCursor, START, toCursor } from './progress.js';
import { watchForSwaps } from './swaps.js';

const MOST_STALLS = 4;
/**
 * Some 16 s of waits. Two nodes may not speak for half of `cluster-node-timeout`, which is 15 s by default. And a
 * half-moved slot can take two rounds, which start again each time that its source's epoch changes.
 */
const MOST_STALLS_IN_A_CLUSTER = 8;
/** Past this, a scan of the whole master takes fewer requests than a list of each slot. */
const MOST_SLOTS_TO_LIST = 1024;

export interface WalkOptions extends Filters {
  unique?: boolean;
  cursor?: string;
  /**
   * Whether the caller changes the keys that it is given. A restart or a failover can undo such changes, so that master's
   * keys are then given again, even if it was done. The steps have no cursor that could be resumed.
   */
  isChanging?: boolean;
}

export interface Step {
  origin: Origin;
  keys: Bytes[];
  /** Where to go on from. `'0'` after the last step. */
  cursor: string;
}

/** Whether a master has surely kept all that was written to it. Without `run_id`, only an unbroken connection shows it. */
export function isUnbroken(before: Master, now: Master | undefined): boolean {
  if (now?.isReplica !== before.isReplica) return false;
  const { runId } = before.session;
  return now.session === before.session || (runId !== undefined && now.session.runId === runId);
}

/** Every key that exists for the whole walk, on every master, or else an error. */
export async function* walk(servers: Servers, options: WalkOptions): AsyncGenerator<Step, void> {
  const resume = readCursor(options.cursor ?? START);
  const progress = resume(await servers.survey());
  const checkSwaps = await watchForSwaps(servers);
  for await (const step of new Walk(servers, options, progress).steps()) {
    if (!options.isChanging && step.cursor === START) await checkSwaps();
    yield step;
  }
  if (options.isChanging) await checkSwaps();
}

class Walk {
  private readonly servers: Servers;
  private readonly options: WalkOptions;
  private readonly progress: Progress;
  private readonly seen: Dict<true> | undefined;
  /** The master as it was when it gave the last page. */
  private reader: Master | undefined = undefined;
  /** The view that the claims were last held against. */
  private confirmedBy: Page['view'] = undefined;
  /** For a caller that changes keys: the slots that each master has covered. */
  private receipts: { master: Master; slots: number[] }[] = [];

  constructor(servers: Servers, options: WalkOptions, progress: Progress) {
    this.servers = servers;
    this.options = options;
    this.progress = progress;
    this.seen = options.unique ? new Dict<true>() : undefined;
  }

  async *steps(): AsyncGenerator<Step, void> {
    const { servers, progress, seen } = this;
    const { isChanging } = this.options;
    do {
      for await (const { origin, keys: found } of this.round()) {
        const keys = seen ? found.filter((key) => seen.set(key, true)) : found;
        if (isChanging || progress.coverage.claimed.size > 0 || progress.coverage.left > 0) {
          yield { origin, keys, cursor: toCursor(progress, servers.topology) };
          continue;
        }
        // A lone server may have become a replica that is not in sync.
        if (!servers.topology.isCluster) await servers.survey();
        return yield { origin, keys, cursor: START };
      }
    } while (await this.needsAnotherRound());
    if (!isChanging) yield { origin: { id: '', importing: new Set() }, keys: [], cursor: START };
  }

  private async *round(): AsyncGenerator<Page, void> {
    const { servers, progress } = this;
    const { coverage } = progress;
    for (;;) {
      if (coverage.claimed.size > 0) {
        const isFew = progress.round > 0 && coverage.claimed.size <= MOST_SLOTS_TO_LIST;
        if (isFew && coverage.isCluster && progress.position === START) yield* this.listClaimed(progress.master!);
        yield* this.scanClaimed(progress.master!);
      }
      const next = servers.topology.masters.find(({ id }) => progress.master === undefined || id > progress.master);
      if (!next) return;
      Object.assign(progress, { master: next.id, position: START, proof: '' });
      this.confirmedBy = next.view;
      coverage.claim(standingOn(next.view, servers.topology));
    }
  }

  private async *listClaimed(id: string): AsyncGenerator<Page, void> {
    const { coverage } = this.progress;
    for (const slot of coverage.claimed) {
      // Taken before the list is read, so that a restart in between counts against it.
      const master = this.servers.topology.masters.find((it) => it.id === id);
      const page = master && (await listSlot(this.servers, id, slot, this.options));
      // The scan that one slot needs serves all the others too.
      if (!page) return;
      this.confirm(id, page);
      if (!coverage.claimed.has(slot)) continue;
      this.finish(master, [slot]);
      if (page.keys.length > 0) yield page;
    }
  }

  private async *scanClaimed(id: string): AsyncGenerator<Page, void> {
    const { progress } = this;
    const { coverage } = progress;
    while (coverage.claimed.size > 0) {
      const page = await this.servers.withMaster(id, (master) => this.nextPage(master));
      if (!page) return coverage.reopen([...coverage.claimed]);
      this.confirm(id, page);
      // The keys of any other slot have been given, or will be in a later round.
      const keys = page.view ? page.keys.filter((key) => coverage.claimed.has(slotOf(key))) : page.keys;
      if (progress.position === START) this.finish(this.reader!, [...coverage.claimed]);
      yield { ...page, keys };
    }
  }

  /** Undefined if the position has lost its meaning. */
  private async nextPage(master: Master): Promise<Page | undefined> {
    const { progress, reader } = this;
    const { isChanging } = this.options;
    const { session } = master;
    if (progress.position !== START && !(reader && isUnbroken(reader, master))) {
      if (isChanging || (await proofOf(session, progress.position)) !== progress.proof) return undefined;
    }
    const page = await scanPage(master, progress.position, this.options);
    const proof = isChanging || page.next === START ? '' : await proofOf(session, page.next);
    Object.assign(progress, { position: page.next, proof });
    this.reader = master;
    return page;
  }

  private confirm(id: string, { view }: Page): void {
    if (view === this.confirmedBy) return;
    this.confirmedBy = view;
    // Another node can come up at the same address.
    const isAnother = view !== undefined && view.self.id !== id;
    this.progress.coverage.confirm(isAnother ? () => undefined : standingOn(view, this.servers.topology));
  }

  private finish(master: Master, slots: number[]): void {
    this.progress.coverage.finish(slots);
    if (this.options.isChanging) this.receipts.push({ master, slots });
  }

  private async needsAnotherRound(): Promise<boolean> {
    const { servers, progress } = this;
    const { coverage } = progress;
    // The masters may need a moment to agree on who has a slot.
    if (progress.stalls > 0 && coverage.isCluster) await pause(waitAfter(progress.stalls), servers.signal);
    const topology = await (this.options.isChanging ? servers.surveyAfresh() : servers.survey());
    if (topology.isCluster !== coverage.isCluster) throw new Error('The server has joined or left a cluster');
    this.receipts = this.receipts.filter(({ master, slots }) => {
      const now = topology.masters.find(({ id }) => id === master.id);
      if (!isUnbroken(master, now)) coverage.reopen(slots);
      return isUnbroken(master, now);
    });
    coverage.closeDeadEnds(topology);

    const { left } = coverage;
    if (left === 0) return false;
    progress.stalls = left < progress.fewestLeft ? 0 : progress.stalls + 1;
    Object.assign(progress, { round: progress.round + 1, fewestLeft: Math.min(left, progress.fewestLeft) });
    progress.master = undefined;
    if (progress.stalls < (coverage.isCluster ? MOST_STALLS_IN_A_CLUSTER : MOST_STALLS)) return true;
    const isBlind = topology.masters.some(({ session }) => session.runId === undefined);
    const advice = isBlind ? '. A user who may run INFO can tell a new connection from a restart' : '';
    throw new Error(`The servers kept restarting or moving the same slots, so keys may be missed${advice}`);
  }
}
