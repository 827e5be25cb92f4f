import Denque from 'denque';
import type { Server } from '../server/server.js';

/**
 * A stream of messages. With a listener, each one is handed over before the call that caused it returns. Without
 * one they queue up, for `take` or `for await`.
 */
export class Subscription<M> implements AsyncIterable<M> {
  private readonly server: Server;
  private readonly listener: ((message: M) => void) | undefined;
  private readonly queue = new Denque<M>();
  private readonly waiting: (() => void)[] = [];
  private readonly leave: () => void;
  private isOver = false;

  /** @internal */
  constructor(server: Server, listener: ((message: M) => void) | undefined, leave: () => void) {
    if (listener !== undefined && typeof listener !== 'function') {
      throw new TypeError('The listener must be a function. Give several channels as an array');
    }
    this.server = server;
    this.listener = listener;
    this.leave = leave;
  }

  /** True after `unsubscribe`, or once the client has been reset or closed. */
  get closed(): boolean {
    return this.isOver;
  }

  /** Removes and returns the queued messages. */
  take(): M[] {
    const messages = this.queue.toArray();
    this.queue.clear();
    return messages;
  }

  /** Stops listening. Messages already queued can still be read. */
  unsubscribe(): void {
    if (!this.isOver) this.leave();
  }

  [Symbol.dispose](): void {
    this.unsubscribe();
  }

  /** Gives messages until the subscription closes. Leaving the loop early unsubscribes. */
  async *[Symbol.asyncIterator](): AsyncGenerator<M, void> {
    if (this.listener) throw new TypeError('This subscription gives its messages to its listener');
    try {
      while (!this.isOver || !this.queue.isEmpty()) {
        if (this.queue.isEmpty()) await this.change();
        else yield this.queue.shift() as M;
      }
    } finally {
      this.unsubscribe();
    }
  }

  /** @internal */
  deliver(message: M): void {
    if (this.isOver) return;
    if (this.listener) this.listener(message);
    else this.queue.push(message);
    this.wake();
  }

  /** @internal */
  end(): void {
    this.isOver = true;
    this.wake();
  }

  /** Like a blocking command, an awaited message keeps the process alive: a key's expiry may yet bring it. */
  private async change(): Promise<void> {
    const timer = this.server.timers.set(Number.POSITIVE_INFINITY, 'keep-alive', () => {});
    await new Promise<void>((resolve) => this.waiting.push(resolve));
    this.server.timers.cancel(timer);
  }

  private wake(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}
