import type { Server } from './server.js';

/** When the data was last written to a file. Like Redis, a server counts its start as a save. */
export class LastSave {
  /** In Unix ms. */
  at: number;
  /** `keyspace.changes` at that time. */
  changes = 0;
  count = 0;

  constructor(server: Server) {
    this.at = server.startedAt;
  }
}
