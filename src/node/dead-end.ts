// Where the switch sends a client that has escaped. A refused client would retry for ever: its test would time out, and
// the process would never end. Here it connects, and each of its commands fails at once with the reason.
import type { Cluster } from '../api/cluster.js';
import { createEngine } from '../api/engine.js';
import { createCluster } from '../api/groups.js';
import { bytesFromText, lowerCase } from '../base/bytes.js';
import { ReplyError } from '../base/errors.js';
import { Interception } from '../server/interception.js';
import type { Caller, Line } from '../server/network/link.js';
import { serversOf, type Target } from '../testing/target.js';
import { GREETINGS, turningToCluster } from './cluster-detection.js';
import { claimNodeAddresses } from './node-addresses.js';
import { dialCluster, dialEngine } from './routes.js';
import type { Address } from './switch/addresses.js';

const ANSWERED = new Set([...GREETINGS, 'cluster', 'quit']);

const clustersByReason = new Map<string, Cluster>();

export function dialDeadEnd(address: Address, caller: Caller, reason: string): Line {
  return turningToCluster(
    caller,
    (caller) => dialEngine(refusing(createEngine(), reason), address, caller),
    (caller) => dialCluster(refusingCluster(reason), address, caller),
  );
}

function refusing<T extends Target>(target: T, reason: string): T {
  const refusal = `ERR ${bytesFromText(reason)}`;
  for (const server of serversOf(target)) {
    server.isStandIn = true;
    server
      .use(Interception)
      .addInspector((_client, _command, [name]) =>
        ANSWERED.has(lowerCase(name)) ? undefined : new ReplyError(refusal),
      );
  }
  return target;
}

function refusingCluster(reason: string): Cluster {
  if (!clustersByReason.has(reason)) {
    const cluster = refusing(createCluster(), reason);
    // Its nodes keep off localhost, whose ports the test may yet claim or allow.
    claimNodeAddresses(cluster, (name) => name.startsWith('localhost:'));
    clustersByReason.set(reason, cluster);
  }
  return clustersByReason.get(reason)!;
}
