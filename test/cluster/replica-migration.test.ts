// The roles expected here are those that Redis 8.8 came to, in clusters of the same shapes.
import { expect, test } from 'vitest';
import { createCluster } from '../../src/index.js';
import { restore, snapshot } from '../../src/testing/index.js';

const TIMEOUT = 15_000;
const DELAY = 5000;
const NO = { 'cluster-allow-replica-migration': 'no' };

/** Three masters, and a replica of each master that is listed. */
function clusterWith(replicaOf, config = {}) {
  const cluster = createCluster({ clock: 'manual', seed: 1, config });
  for (const master of replicaOf) cluster.addNode({ replicaOf: cluster.nodes[master] });
  return cluster;
}

/** For each node: `M`, its master's place, or `x` if it is stopped. */
const roles = ({ nodes }) =>
  nodes.map(({ isUp, master }) => (isUp ? (master ? nodes.indexOf(master) : 'M') : 'x')).join(' ');
const lowest = (nodes) => nodes.toSorted((a, b) => (a.id < b.id ? -1 : 1))[0];

test('a master whose replica has failed gets the lowest id from the master with most, and it can take over', () => {
  const cluster = clusterWith([0, 1, 1, 2, 2, 2]);
  const [orphan, , donor, failing] = cluster.nodes;
  const spare = lowest(donor.replicas);
  cluster.connect().mset({ a: 'the donor has this' });
  cluster.connect().set('b', 'kept');
  failing.stop();
  cluster.clock.advance(TIMEOUT + DELAY - 1);
  expect(roles(cluster)).toBe('M M M x 1 1 2 2 2');
  const saved = snapshot(cluster);
  cluster.clock.advance(1);
  expect([spare.master === orphan, donor.replicas.length, spare.connect().keys('*')]).toEqual([true, 2, ['b']]);
  restore(cluster, saved);
  expect(roles(cluster)).toBe('M M M x 1 1 2 2 2');
  cluster.clock.advance(1);
  orphan.stop();
  cluster.clock.advance(TIMEOUT);
  expect([cluster.nodeFor('b') === spare, cluster.connect().get('b')]).toEqual([true, 'kept']);
});

test('a promoted replica gets a spare one', () => {
  const cluster = clusterWith([0, 1, 1]);
  const spare = lowest(cluster.nodes[1].replicas);
  cluster.nodes[0].stop();
  cluster.clock.advance(TIMEOUT + DELAY);
  expect(cluster.nodes.indexOf(spare.master)).toBe(3);
});

test('a new master gets a spare replica once it has a slot', () => {
  const cluster = clusterWith([0, 0]);
  const added = cluster.addNode();
  cluster.clock.advance(DELAY);
  expect(added.replicas).toHaveLength(0);
  cluster.moveSlot(0, added);
  cluster.clock.advance(DELAY);
  expect(added.replicas).toHaveLength(1);
});

const stop = ({ nodes }) => nodes[3].stop();
test.each([
  ['migration is off', [0, 1, 1], NO, stop, 'M M M x 1 1'],
  ['the barrier is 2', [0, 1, 1], { 'cluster-migration-barrier': 2 }, stop, 'M M M x 1 1'],
  ['it is the only one, even with a barrier of 0', [0, 1], { 'cluster-migration-barrier': 0 }, stop, 'M M M x 1'],
  ['the master never had one', [1, 1], {}, () => {}, 'M M M 1 1'],
  ['its own was sent away', [0, 1], {}, ({ nodes }) => nodes[3].connect().clusterReplicate(nodes[1].id), 'M M M 1 1'],
  [
    'the one with the lowest id may not',
    [0, 1, 1],
    {},
    ({ nodes }) => {
      lowest(nodes[1].replicas).connect().configSet(NO);
      nodes[3].stop();
    },
    'M M M x 1 1',
  ],
])('no replica moves if %s', (_, replicaOf, config, act, expected) => {
  const cluster = clusterWith(replicaOf, config);
  act(cluster);
  cluster.clock.advance(TIMEOUT + DELAY);
  expect(roles(cluster)).toBe(expected);
});

test('lowering the barrier lets a replica go', () => {
  const cluster = clusterWith([0, 1, 1], { 'cluster-migration-barrier': 2 });
  stop(cluster);
  cluster.clock.advance(TIMEOUT + DELAY);
  for (const replica of cluster.nodes[1].replicas) replica.connect().configSet({ 'cluster-migration-barrier': 1 });
  cluster.clock.advance(1);
  expect(cluster.nodes[1].replicas).toHaveLength(1);
});

/** Node 3 has slot 0 alone, and node 4 is its replica. */
function withOneSlot(config = {}) {
  const cluster = clusterWith([], config);
  const small = cluster.addNode();
  cluster.moveSlot(0, small);
  cluster.addNode({ replicaOf: small });
  return { cluster, small, taker: cluster.nodes[1] };
}

test.each([
  [{}, {}, 'M M M 1 1'],
  [NO, NO, 'M M M M 3'],
  [{}, NO, 'M M M M 1'],
])('a shard loses its last slot, with %j and on its master %j', (config, own, expected) => {
  const { cluster, small, taker } = withOneSlot({ 'cluster-allow-replica-migration': 'yes', ...config });
  if (own === NO) small.connect().configSet(NO);
  cluster.connect().set('c', "the taker's");
  taker.connect().call('CLUSTER', 'SETSLOT', 0, 'IMPORTING', small.id);
  taker.connect().call('CLUSTER', 'SETSLOT', 0, 'NODE', taker.id);
  expect(roles(cluster)).toBe(expected);
  expect(small.connect().keys('*')).toEqual(own === NO ? [] : ['c']);
});

test('moveSlot leaves a master with no slots as it is, so that they can move back', () => {
  const { cluster, small, taker } = withOneSlot();
  cluster.connect().set('c', "the taker's");
  cluster.moveSlot(0, taker);
  cluster.clock.advance(TIMEOUT + DELAY);
  expect([roles(cluster), small.connect().keys('*'), small.connect().flushall()]).toEqual(['M M M M 3', [], 'OK']);
  cluster.moveSlot(0, small);
  expect(small.slots).toEqual([[0, 0]]);
});

test('SETSLOT makes it a replica, whichever node is told first, and DELSLOTS does not', () => {
  for (const first of ['small', 'taker']) {
    const { cluster, ...nodes } = withOneSlot();
    const setSlot = (name, ...words) => nodes[name].connect().call('CLUSTER', 'SETSLOT', 0, ...words);
    setSlot('taker', 'IMPORTING', nodes.small.id);
    setSlot(first, 'NODE', nodes.taker.id);
    expect(() => setSlot('small', 'NODE', nodes.taker.id)).toThrow('ERR Please use SETSLOT only with masters.');
    setSlot('taker', 'NODE', nodes.taker.id);
    expect([roles(cluster), cluster.ownerOf(0) === nodes.taker]).toEqual(['M M M 1 1', true]);
  }
  const { cluster, small } = withOneSlot();
  small.connect().call('CLUSTER', 'DELSLOTS', 0);
  expect(roles(cluster)).toBe('M M M M 3');
});
