import type { Bytes } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import type { Answer, Link, Source } from './source.js';

export interface ClusterMaster {
  id: string;
  /** `ip:port@bus-port`, and perhaps `,hostname`. */
  address: string;
  isMyself: boolean;
  /** Ranges, without the marks of slots on the move. */
  slots: string[];
  isImporting: boolean;
}

export interface Topology {
  /** In the same order for any client. */
  masters: Link[];
  isCluster: boolean;
  /** Changes when a server restarts or a slot starts or ends a move: whenever a cursor loses its meaning. */
  identity: string;
}

/** The masters in a reply of CLUSTER NODES. */
export function mastersIn(nodes: Bytes): ClusterMaster[] {
  return nodes
    .split('\n')
    .map((line) => line.trim().split(' '))
    .filter(([, , flags]) => flags?.split(',').includes('master'))
    .map(([id, address, flags, ...rest]) => ({
      id,
      address,
      isMyself: flags.includes('myself'),
      slots: rest.slice(5).filter((range) => !range.startsWith('[')),
      isImporting: rest.some((range) => range.includes('-<-')),
    }));
}

/** One value from a reply of INFO, unless that was refused. */
export function infoField(info: Answer, name: string): string | undefined {
  return typeof info === 'string' ? new RegExp(`^${name}:(.*)$`, 'm').exec(info)?.[1] : undefined;
}

/** The reply of CLUSTER NODES, or undefined from a lone server. No ACL can deny HELLO, which tells them apart. */
export async function clusterNodes(link: Link): Promise<Bytes | ReplyError | undefined> {
  const [hello] = await link.run([['HELLO']]);
  if (hello === 'QUEUED') throw new TypeError('This client is inside MULTI. Use another one');
  if (!Array.isArray(hello) || hello[hello.indexOf('mode') + 1] !== 'cluster') return undefined;
  return (await link.run([['CLUSTER', 'NODES']]))[0] as Bytes | ReplyError;
}

async function meet(link: Link): Promise<{ link: Link; run: string; nodes: Answer | undefined }> {
  const nodes = await clusterNodes(link);
  const [info] = await link.run([['INFO', 'server']]);
  return { link, run: infoField(info, 'run_id') ?? '', nodes };
}

/** Finds the masters, and throws unless all are within reach: leaving one out would go unnoticed. */
export async function survey(source: Source): Promise<Topology> {
  const met = await Promise.all((await source.links()).map(meet));
  if (met.length === 0) throw new Error('The cluster client is connected to no master');
  const members = met.map(({ link, run, nodes }) => {
    if (nodes instanceof ReplyError && !source.findsMasters) throw clusterClientNeeded();
    const masters = typeof nodes === 'string' ? mastersIn(nodes) : undefined;
    const self = masters?.find(({ isMyself }) => isMyself);
    return { link, masters, self, identity: `${self?.id ?? ''} ${run} ${self?.slots ?? ''} ${self?.isImporting}` };
  });
  const reached = new Set(members.map(({ self }) => self?.id));
  const missing = members
    .flatMap(({ masters }) => masters ?? [])
    .find(({ id, slots }) => slots.length > 0 && !reached.has(id));
  if (missing && !source.findsMasters) throw clusterClientNeeded();
  if (missing) throw new Error(`The master at ${missing.address.split('@')[0]} is out of the client's reach`);

  // A master that is importing comes last, so that a key on its way there is met on one side or the other.
  const place = ({ self, link }: (typeof members)[number]): string =>
    `${self?.isImporting ? 1 : 0}${self?.id ?? link.name}`;
  const masters = members
    .filter(({ masters, self }) => self || !masters)
    .sort((a, b) => (place(a) < place(b) ? -1 : 1));
  return {
    masters: masters.map(({ link }) => link),
    isCluster: met[0].nodes !== undefined,
    identity: masters.map(({ identity }) => identity).join('\n'),
  };
}

function clusterClientNeeded(): TypeError {
  return new TypeError('This is one node of a cluster. Use a cluster client, so that every master is covered');
}
