import { type Frame, FrameReader } from './resp.js';
import type { ClusterEvent } from './steps.js';

export type Config = Readonly<Record<string, string | number>>;

/** One client's end of a connection, to Redis or to the engine. */
export abstract class Connection {
  /** Frames received and not yet taken. */
  inbox: Frame[] = [];
  closed = false;
  readonly #reader = new FrameReader();

  abstract send(bytes: string): void;
  abstract close(): void;

  take(): Frame[] {
    const frames = this.inbox;
    this.inbox = [];
    return frames;
  }

  protected receive(bytes: string): void {
    for (const frame of this.#reader.read(bytes)) this.inbox.push(frame);
  }
}

/** A fresh server that a scenario can be played on. */
export interface Target {
  connect(clientName: string): Promise<Connection>;
  /** Only a cluster has this. */
  perform?(event: ClusterEvent): Promise<void>;
  /** Resolves once the server has acted on all that was sent, and every client has all that the server sent. */
  settle(): Promise<void>;
  sleep(ms: number): Promise<void>;
  /** Lets time pass until `done` holds. */
  passTimeUntil(done: () => boolean): Promise<void>;
  stop(): Promise<void>;
}
