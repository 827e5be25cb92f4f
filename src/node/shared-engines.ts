import { type Cluster, checkCluster, createCluster } from '../api/cluster.js';
import { createEngine, type Engine, serverOf } from '../api/engine.js';

/** Where a client believes its server is. The defaults are `localhost` and 6379. */
export interface Address {
  host?: string;
  port?: number;
  /** A Unix socket. */
  path?: string;
}

const LOCAL_HOSTS = new Set(['', 'localhost', '127.0.0.1', '::1']);

const engines = new Map<string, Engine>();
const clusters = new Map<string, Cluster>();

function nameOf(address: Address): string {
  // A URL or a bare port would otherwise quietly mean the default address.
  if (typeof address !== 'object' || address === null || ('url' in address && !('port' in address))) {
    throw new TypeError('An address must be { host, port } or { path }');
  }
  const { host, port, path } = address;
  const name = host?.toLowerCase() ?? '';
  return path || `${LOCAL_HOSTS.has(name) ? 'localhost' : name}:${port || 6379}`;
}

function namesOf(addresses: Address[]): string[] {
  return (addresses.length > 0 ? addresses : [{}]).map(nameOf);
}

/** The engine behind every client of this address that was given no `engine`. Made on first use, and after a close. */
export function sharedEngine(address: Address = {}): Engine {
  const engine = engines.get(nameOf(address));
  return engine && !serverOf(engine).isClosed ? engine : shareEngine(createEngine(), address);
}

/** Puts `engine` at an address, for clients that connect from now on, and returns it. */
export function shareEngine(engine: Engine, address: Address = {}): Engine {
  serverOf(engine);
  engines.set(nameOf(address), engine);
  return engine;
}

/** The cluster behind every cluster client that starts from one of these addresses. A new one has three masters. */
export function sharedCluster(...addresses: Address[]): Cluster {
  const known = namesOf(addresses).map((name) => clusters.get(name));
  const open = known.find((cluster) => cluster && !serverOf(cluster.nodes[0].engine).isClosed);
  return open ?? shareCluster(createCluster(), ...addresses);
}

/** Puts `cluster` at these addresses, for cluster clients that connect from now on, and returns it. */
export function shareCluster(cluster: Cluster, ...addresses: Address[]): Cluster {
  for (const name of namesOf(addresses)) clusters.set(name, checkCluster(cluster));
  return cluster;
}

/** Closes every shared engine and cluster with its clients, so that the next client finds an empty one. */
export function closeSharedEngines(): void {
  for (const shared of [engines, clusters]) {
    for (const each of shared.values()) each.close();
    shared.clear();
  }
}
