import { ReplyError } from '../base/errors.js';
import type { Link, Source } from '../maintenance/targets/source.js';
import { type ClusterMaster, clusterNodes, mastersIn } from '../maintenance/targets/topology.js';
import { RedisConnection } from './redis-connection.js';
import { describeAddress, type RedisAddress } from './redis-url.js';

/** Connects at first use, and again after the connection is lost. */
class ServerLink implements Link {
  readonly name: string;
  private readonly address: RedisAddress;
  private connection: Promise<RedisConnection> | undefined = undefined;

  constructor(address: RedisAddress) {
    this.name = describeAddress(address);
    this.address = address;
  }

  async run(commands: string[][]): ReturnType<Link['run']> {
    this.connection ??= RedisConnection.open(this.address);
    const used = this.connection;
    try {
      return await (await used).run(commands);
    } catch (error) {
      if (this.connection === used) this.connection = undefined;
      throw error;
    }
  }

  close(): void {
    this.connection?.then(
      (connection) => connection.close(),
      () => {},
    );
  }
}

/** The server at an address or, if it is a cluster's node, every master that it names. */
export class ServerSource implements Source {
  readonly findsMasters = true;
  private readonly address: RedisAddress;
  private readonly seed: ServerLink;
  private readonly others = new Map<string, ServerLink>();

  constructor(address: RedisAddress) {
    this.address = address;
    this.seed = new ServerLink(address);
  }

  async links(): Promise<Link[]> {
    const nodes = await clusterNodes(this.seed);
    if (nodes === undefined) return [this.seed];
    if (nodes instanceof ReplyError) throw new TypeError(`cannot find the cluster's masters: ${nodes.message}`);
    return mastersIn(nodes)
      .filter(({ slots, isImporting }) => slots.length > 0 || isImporting)
      .map((master) => (master.isMyself ? this.seed : this.linkTo(master)));
  }

  isClosed(): boolean {
    return false;
  }

  close(): void {
    for (const link of [this.seed, ...this.others.values()]) link.close();
  }

  private linkTo({ address }: ClusterMaster): ServerLink {
    const [, ip, port, hostname] = /^(.*):(\d+)(?:@\d+)?(?:,([^,]+))?/.exec(address) ?? [];
    if (!ip) throw new Error(`a master of the cluster has no address: ${address}`);
    const certifiedAs = this.address.certifiedAs && (hostname ?? this.address.certifiedAs);
    const link =
      this.others.get(address) ??
      new ServerLink({ ...this.address, socket: { host: ip, port: Number(port) }, certifiedAs });
    this.others.set(address, link);
    return link;
  }
}
