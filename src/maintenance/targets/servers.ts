import type { Bytes } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { pause } from '../pause.js';
import type { Answer, Link, Source } from './source.js';
import { survey, type Topology } from './topology.js';

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 5000;
/** Errors that say "not now". */
const PASSING = ['LOADING', 'BUSY', 'CLUSTERDOWN', 'MASTERDOWN'];
const ELSEWHERE = ['MOVED', 'ASK', 'TRYAGAIN'];

export interface Patience {
  /** How often in a row to try again after a lost connection or a server that is not ready. 5 by default. */
  retries?: number;
  /** Stops the work between two batches. */
  signal?: AbortSignal;
}

/** Comes before each attempt at a request, and throws to forbid it. */
export type Check = (link: Link) => Promise<void>;

/** Whether the key's slot has moved, or is moving, to another master. */
export function isRedirect(answer: Answer): boolean {
  return answer instanceof ReplyError && ELSEWHERE.includes(answer.code);
}

export function orThrow(answer: Answer): Exclude<Answer, ReplyError> {
  if (answer instanceof ReplyError) throw answer;
  return answer;
}

/** A target's masters, with every failure that can pass tried again. Only for commands that are safe to repeat. */
export class Servers {
  topology: Topology = { masters: [], isCluster: false, identity: '' };
  /** Found again after a failure, since a cluster client replaces a lost connection. */
  private links: Link[] = [];
  private readonly source: Source;
  private readonly retries: number;
  private readonly signal: AbortSignal | undefined;

  constructor(source: Source, { retries = 5, signal }: Patience) {
    this.source = source;
    this.retries = retries;
    this.signal = signal;
  }

  async survey(): Promise<Topology> {
    this.topology = await this.persist(() => survey(this.source));
    this.links = this.topology.masters;
    return this.topology;
  }

  run(master: Link, commands: Bytes[][], check?: Check): Promise<Answer[]> {
    return this.persist(async (isRetry) => {
      if (isRetry) this.links = await this.source.links();
      const link = this.links.find(({ name }) => name === master.name);
      if (!link) throw new Error(`The master at ${master.name} is out of the client's reach`);
      if (check) await check(link);
      const answers = await link.run(commands);
      for (const answer of answers) if (answer instanceof ReplyError && PASSING.includes(answer.code)) throw answer;
      return answers;
    });
  }

  /**
   * Runs redirected commands, of one key each, on the master that has the key. Every master is asked, since the address
   * in a redirect may mean nothing on this side of a NAT.
   */
  follow(commands: Bytes[][]): Promise<Answer[]> {
    const answers: Answer[] = [];
    let open = commands.map((_, index) => index);
    return this.persist(async (isRetry) => {
      if (isRetry) this.links = await this.source.links();
      for (const link of this.links) {
        if (open.length === 0) break;
        const replies = await link.run(open.flatMap((index) => [['ASKING'], commands[index]]));
        for (const [place, index] of open.entries()) answers[index] = replies[2 * place + 1];
        open = open.filter((index) => isRedirect(answers[index]));
      }
      if (open.length === 0) return answers;
      throw new Error(`A key has moved to a master out of the client's reach: ${(answers[open[0]] as Error).message}`);
    });
  }

  private async persist<R>(attempt: (isRetry: boolean) => Promise<R>): Promise<R> {
    for (let failures = 0; ; failures++) {
      this.signal?.throwIfAborted();
      try {
        return await attempt(failures > 0);
      } catch (error) {
        const isLasting = error instanceof TypeError || (error instanceof ReplyError && !PASSING.includes(error.code));
        if (isLasting || failures >= this.retries || this.source.isClosed()) throw error;
      }
      await pause(Math.min(FIRST_WAIT_MS * 2 ** failures, LONGEST_WAIT_MS), this.signal);
    }
  }
}
