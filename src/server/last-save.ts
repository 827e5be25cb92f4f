import type { Server } from './server.js';

/** The one file that SAVE and BGSAVE may write. Only the engine's owner can name it. */
export interface RdbFile {
  read(): Uint8Array;
  /** Replaces the whole file, or throws and leaves it as it was. */
  write(contents: Uint8Array): void;
}

/** Where and when the data was last written to a file. Like Redis, a server counts its start as a save. */
export class LastSave {
  file: RdbFile | undefined = undefined;
  /** In Unix ms. */
  at: number;
  /** `keyspace.changes` at that time. */
  changes = 0;
  count = 0;
  /** A BGSAVE failed, and no save has succeeded since. */
  hasFailed = false;
  /** What the last load of a file found. */
  lastLoad = { keys: 0, expiredKeys: 0 };

  constructor(server: Server) {
    this.at = server.startedAt;
  }
}
