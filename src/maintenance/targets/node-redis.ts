import { type Answer, type Link, refuseKeyPrefix, type Source, toAnswer, toClientArgument } from './source.js';

interface NodeRedis {
  isOpen: boolean;
  _keyPrefix?: string;
  sendCommand(command: unknown[], options: object): Promise<unknown>;
}

interface NodeRedisCluster extends NodeRedis {
  masters: { address: string }[];
  nodeClient(node: object): NodeRedis | Promise<NodeRedis>;
}

const BLOB_STRING = '$'.charCodeAt(0);

/** By name, since the classes belong to the user's copy of the client. */
function errorAnswer(error: Error): Answer {
  if (!['SimpleError', 'BlobError'].includes(error.constructor.name)) throw error;
  return toAnswer(error);
}

function linkTo(connect: () => NodeRedis | Promise<NodeRedis>, name: string): Link {
  const options = { typeMapping: { [BLOB_STRING]: globalThis.Buffer } };
  return {
    name,
    async run(commands) {
      const client = await connect();
      return Promise.all(
        commands.map((command) =>
          client.sendCommand(command.map(toClientArgument), options).then(toAnswer, errorAnswer),
        ),
      );
    },
  };
}

export function nodeRedisSource(target: object): Source | undefined {
  const findsMasters = 'nodeClient' in target;
  if (!findsMasters && !('isPubSubActive' in target)) return undefined;
  const client = target as NodeRedisCluster;
  refuseKeyPrefix(client._keyPrefix);
  if (!client.isOpen) throw new TypeError('This client is not connected. Await its connect() first');
  return {
    findsMasters,
    hasCostlyCommands: true,
    links: async () =>
      findsMasters
        ? client.masters.map((node) => linkTo(() => client.nodeClient(node), node.address))
        : [linkTo(() => client, 'the server')],
    isClosed: () => !client.isOpen,
  };
}
