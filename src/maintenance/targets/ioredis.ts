import { type Link, refuseKeyPrefix, type Source, toAnswer, toClientArgument } from './source.js';

interface Ioredis {
  status: string;
  options: { host?: string; port?: number; keyPrefix?: string };
  pipeline(): {
    callBuffer(name: string, inputs: unknown[]): unknown;
    exec(): Promise<[error: Error | null, reply: unknown][]>;
  };
}

interface IoredisCluster extends Ioredis {
  nodes(role: 'master'): Ioredis[];
  ping(): Promise<unknown>;
  refreshSlotsCache(done: () => void): void;
}

function linkTo(client: Ioredis, name: string): Link {
  return {
    name,
    async run(commands) {
      const pipeline = client.pipeline();
      for (const command of commands) pipeline.callBuffer(command[0], command.slice(1).map(toClientArgument));
      return (await pipeline.exec()).map(([error, reply]) => {
        if (error && error.name !== 'ReplyError') throw error;
        return toAnswer(error ?? reply);
      });
    },
  };
}

async function masterLinks(cluster: IoredisCluster): Promise<Link[]> {
  // The client knows its nodes only once it is ready, and forgets one whose connection ends until it asks again.
  if (cluster.status !== 'ready') await cluster.ping();
  await new Promise<void>((resolve) => cluster.refreshSlotsCache(() => resolve()));
  return cluster.nodes('master').map((node) => linkTo(node, `${node.options.host}:${node.options.port}`));
}

export function ioredisSource(target: object): Source | undefined {
  if (!('callBuffer' in target && 'status' in target)) return undefined;
  const client = target as unknown as IoredisCluster;
  refuseKeyPrefix(client.options.keyPrefix);
  const findsMasters = 'refreshSlotsCache' in target;
  return {
    findsMasters,
    hasCostlyCommands: true,
    links: async () => (findsMasters ? masterLinks(client) : [linkTo(client, 'the server')]),
    isClosed: () => client.status === 'end',
  };
}
