// These are apart from their classes, so that a program which makes neither does not load them.
import { Cluster, type ClusterOptions } from './cluster.js';
import type { Engine } from './engine.js';
import type { ModuleList, WithModules } from './module-methods.js';
import { ReplicaSet } from './replica-set.js';
import type { ReplicaSetOptions } from './replica-set-options.js';

export function createCluster<const Modules extends ModuleList>(
  options: ClusterOptions & { modules: Modules },
): WithModules<Cluster, Modules>;
export function createCluster(options?: ClusterOptions): Cluster;
export function createCluster(options: ClusterOptions = {}): Cluster {
  return new Cluster(options);
}

export function createReplicaSet<const Modules extends ModuleList>(
  options: ReplicaSetOptions & { modules: Modules },
): ReplicaSet<WithModules<Engine, Modules>>;
export function createReplicaSet(options?: ReplicaSetOptions): ReplicaSet;
export function createReplicaSet(options: ReplicaSetOptions = {}): ReplicaSet {
  return new ReplicaSet(options);
}
