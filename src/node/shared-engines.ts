// The engines, clusters and replica sets that clients find by address.

import { type Cluster, checkCluster } from '../api/cluster.js';
import { createEngine, type Engine, type EngineOptions, serverOf } from '../api/engine.js';
import { createCluster } from '../api/groups.js';
import { checkReplicaSet, ReplicaSet } from '../api/replica-set.js';
import { DEFAULT_SET_NAME } from '../api/replica-set-options.js';
import { type RaceRun, testRun } from '../api/test-run.js';
import { chooseSeed } from '../base/random.js';
import { moduleOptionsOf } from '../bundled/choice.js';
import { groupOf } from '../replication/group.js';
import { clearFaults } from '../testing/faults/index.js';
import { serversOf, type Target, wipe } from '../testing/target.js';
import { claimNodeAddresses, claimSetAddresses, placeSentinel } from './node-addresses.js';
import { type AddressLike, nameOf, toAddress } from './switch/addresses.js';
import { type Rules, rulesInForce, sharedAddresses } from './switch/claims.js';
import { engineOptionsInEnvironment } from './switch/environment.js';

class Shelf {
  readonly engines = new Map<string, Engine>();
  readonly clusters = new Map<string, Cluster>();
  /** By the name that Sentinels know it by. */
  readonly replicaSets = new Map<string, ReplicaSet>();
  /** The cluster that was made for a client whose other startup nodes are not known. */
  clusterOfAnyAddress: Cluster | undefined = undefined;
}

/** What the test has put at an address. It comes before anything that was made on demand. */
const givenByTest = new Shelf();
/** What was made on demand. An `intercept` with engine options has a shelf of its own while it is in force. */
const madeByDefault = new Shelf();
const madeUnder = new WeakMap<Rules, Shelf>();
/** One seed for all, so that one number repeats a run. */
const defaultSeed = chooseSeed(undefined);

/** Each run of `exploreRaces` starts with nothing at any address. */
const shelvesOfRuns = new WeakMap<RaceRun, { given: Shelf; made: Shelf }>();

function shelvesOf(run: RaceRun): { given: Shelf; made: Shelf } {
  if (!shelvesOfRuns.has(run)) {
    const shelves = { given: new Shelf(), made: new Shelf() };
    shelvesOfRuns.set(run, shelves);
    // These hold their nodes' addresses until they close.
    run.atEnd(() => {
      for (const { clusters, replicaSets } of Object.values(shelves)) {
        for (const target of [...clusters.values(), ...replicaSets.values()]) target.close();
      }
    });
  }
  return shelvesOfRuns.get(run)!;
}

function given(): Shelf {
  return testRun.race ? shelvesOf(testRun.race).given : givenByTest;
}

function made(): Shelf {
  if (testRun.race) return shelvesOf(testRun.race).made;
  const rules = rulesInForce.find(({ engineOptions }) => engineOptions);
  if (rules === undefined) return madeByDefault;
  if (!madeUnder.has(rules)) madeUnder.set(rules, new Shelf());
  return madeUnder.get(rules)!;
}

/** @internal What `intercept` and the environment ask for. */
export function optionsAskedFor(): EngineOptions {
  const asked = rulesInForce.toReversed().map(({ engineOptions }) => engineOptions);
  return Object.assign({}, engineOptionsInEnvironment(), ...asked);
}

function optionsInForce(): EngineOptions {
  return testRun.race?.options ?? { seed: defaultSeed, ...optionsAskedFor() };
}

/** In a run of `exploreRaces`, the first address that is used gets the engine that the test was given. */
function engineForNewAddress(): Engine {
  const first = testRun.race?.engine;
  return first && !first.server.isStandIn && ifOpen(first) ? first : createEngine(optionsInForce());
}

function ifOpen<T extends Target>(target: T | undefined): T | undefined {
  return target && !serversOf(target)[0].isClosed ? target : undefined;
}

function put<T extends Target>(shelved: Map<string, T>, target: T, names: string[]): T {
  for (const server of serversOf(target)) server.isStandIn = true;
  for (const name of names) {
    shelved.set(name, target);
    sharedAddresses.add(name);
  }
  return target;
}

function putCluster(shelf: Shelf, cluster: Cluster, names: string[]): Cluster {
  put(shelf.clusters, cluster, names);
  hostOfNodes(cluster);
  return cluster;
}

/** @internal The host at which the cluster's nodes can be dialled, each on its own port. */
export function hostOfNodes(cluster: Cluster): string {
  return claimNodeAddresses(cluster, (name) => {
    const there = sharedAt(name);
    return there.engine !== undefined || (there.cluster ?? cluster) !== cluster;
  });
}

function namesOf(addresses: AddressLike[]): string[] {
  return (addresses.length > 0 ? addresses : [{}]).map((address = {}) => nameOf(toAddress(address)));
}

/** @internal What is at an address now. Nothing is made. */
export function sharedAt(name: string): { engine?: Engine; isGiven: boolean; cluster?: Cluster } {
  const engine = ifOpen(given().engines.get(name));
  return {
    engine: engine ?? ifOpen(made().engines.get(name)),
    isGiven: engine !== undefined,
    cluster: ifOpen(given().clusters.get(name)) ?? ifOpen(made().clusters.get(name)),
  };
}

/** The engine behind every client of this address that was given no `engine`. Made on first use, and after a close. */
export function sharedEngine(address: AddressLike = {}): Engine {
  const names = namesOf([address]);
  return sharedAt(names[0]).engine ?? put(made().engines, engineForNewAddress(), names);
}

/** Puts `engine` at an address, for clients that connect from now on, and returns it. */
export function shareEngine(engine: Engine, address: AddressLike = {}): Engine {
  serverOf(engine);
  return put(given().engines, engine, namesOf([address]));
}

/** The cluster behind every cluster client that starts from one of these addresses. A new one has three masters. */
export function sharedCluster(...addresses: AddressLike[]): Cluster {
  const names = namesOf(addresses);
  const known = names.map((name) => sharedAt(name).cluster).find((cluster) => cluster !== undefined);
  return known ?? putCluster(made(), ifOpen(made().clusterOfAnyAddress) ?? createCluster(optionsInForce()), names);
}

/** Puts `cluster` at these addresses, for cluster clients that connect from now on, and returns it. */
export function shareCluster(cluster: Cluster, ...addresses: AddressLike[]): Cluster {
  return putCluster(given(), checkCluster(cluster), namesOf(addresses));
}

/**
 * @internal For a client that is seen only at its socket. It dials any one of its startup nodes, and they must all
 * lead to the same cluster. So an address that has no cluster gets the one that was shared last.
 */
export function clusterForStartupNode(name: string): Cluster {
  const { cluster } = sharedAt(name);
  if (cluster) return cluster;
  const shelf = made();
  const latest = [...shelf.clusters.values(), ...given().clusters.values()].findLast(ifOpen);
  if (latest === undefined) shelf.clusterOfAnyAddress = createCluster(optionsInForce());
  return putCluster(shelf, latest ?? shelf.clusterOfAnyAddress!, [name]);
}

function putReplicaSet(shelf: Shelf, set: ReplicaSet): ReplicaSet {
  for (const server of set.group.neighbours.servers) server.isStandIn = true;
  shelf.replicaSets.set(set.name, set);
  claimSetAddresses(set, (name) => sharedAddresses.has(name));
  return set;
}

/** @internal Nothing is made. */
export function replicaSetNamed(name: string): ReplicaSet | undefined {
  return ifOpen(given().replicaSets.get(name)) ?? ifOpen(made().replicaSets.get(name));
}

/**
 * The replica set behind every client that asks Sentinels for `name`. A new one has one replica and three Sentinels, and
 * its first master is the shared engine whose host is `name`.
 */
export function sharedReplicaSet(name = DEFAULT_SET_NAME): ReplicaSet {
  const known = replicaSetNamed(name);
  if (known) return known;
  const first = sharedEngine({ host: name });
  const { server, profile } = first;
  if (groupOf(server)) throw new Error(`The engine at ${name} belongs to a replica set. Give that to shareReplicaSet`);
  const { clock, config, scriptLimits, disabledCommands } = server.options;
  const options = { profile, clock, config, scriptLimits, disabledCommands, ...moduleOptionsOf(server.catalogue) };
  return putReplicaSet(made(), new ReplicaSet({ ...options, name, sentinels: 3 }, first));
}

/**
 * Makes `set` the one that clients get for its name, lets them dial its own addresses, and returns it. Its Sentinels
 * also answer at `addresses`, which are needed only if the switch would not claim them.
 */
export function shareReplicaSet<Shared extends ReplicaSet>(set: Shared, ...addresses: AddressLike[]): Shared {
  checkReplicaSet(set);
  const names = addresses.length > 0 ? namesOf(addresses) : [];
  if (names.length > 0 && set.sentinels.length === 0)
    throw new TypeError('The set has no Sentinels to put at an address');
  for (const name of names) placeSentinel(set, name);
  putReplicaSet(given(), set);
  return set;
}

function everyShelf(): Shelf[] {
  if (testRun.race) return [given(), made()];
  return [givenByTest, madeByDefault, ...rulesInForce.flatMap((rules) => madeUnder.get(rules) ?? [])];
}

/** @internal */
export function everythingShared(): Target[] {
  const all = everyShelf().flatMap(({ engines, clusters, replicaSets }) => [
    ...replicaSets.values(),
    ...engines.values(),
    ...clusters.values(),
  ]);
  return [...new Set(all)].filter(ifOpen);
}

/** Deletes every key in the shared engines and clusters, and removes their faults. Their clients stay connected. */
export function resetSharedEngines(): void {
  for (const target of everythingShared()) {
    // Commands that a fault was holding run now, so that what they write goes too.
    clearFaults(target);
    wipe(target);
  }
}

/** Closes every shared engine and cluster with its clients, so that the next client finds an empty one. */
export function closeSharedEngines(): void {
  for (const target of everythingShared()) target.close();
  for (const { engines, clusters, replicaSets } of everyShelf()) {
    replicaSets.clear();
    engines.clear();
    clusters.clear();
  }
}
