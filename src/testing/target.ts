import { Cluster } from '../api/cluster.js';
import { type Engine, serverOf } from '../api/engine.js';
import type { Server } from '../server/server.js';

/** What a tool acts on. Given a cluster, it acts on every node as if they were one. */
export type Target = Engine | Cluster;

export function serversOf(target: Target): Server[] {
  return target instanceof Cluster ? target.nodes.map(({ engine }) => engine.server) : [serverOf(target)];
}

export function checkOpen(servers: readonly Server[]): void {
  if (servers.some(({ isClosed }) => isClosed)) throw new Error('The engine is closed');
}
