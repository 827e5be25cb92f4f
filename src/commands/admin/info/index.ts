import { type Bytes, keyword } from '../../../base/bytes.js';
import { type Reply, verbatim } from '../../../protocol/reply.js';
import type { Client } from '../../../server/clients/client.js';
import type { CommandSpec } from '../../../server/declarations/command-table.js';
import { listedModules } from '../../module-list.js';
import { replicationSection } from '../../replication/info.js';
import { SAMPLED_TIMING } from '../sampled-timing.js';
import { clientsSection } from './clients.js';
import { commandStatsSection, errorStatsSection, hotKeysSection, latencyStatsSection } from './commands.js';
import type { InfoFields } from './fields.js';
import { keySizesSection, keyspaceSection } from './keys.js';
import { memorySection } from './memory.js';
import { persistenceSection } from './persistence.js';
import { cpuSection, serverSection, threadsSection } from './process.js';
import { statsSection } from './stats.js';

/** `wasAskedFor` is false if the section comes only as one of the default ones. */
type Section = (client: Client, wasAskedFor: boolean) => InfoFields;

function modulesSection({ server }: Client): InfoFields {
  const rest = 'api=1,filters=0,usedby=[],using=[],options=[]';
  return { module: listedModules(server).map(({ name, version }) => `name=${name},ver=${version},${rest}`) };
}

/** By title, in Redis's order. */
const SECTIONS: Readonly<Record<string, Section>> = {
  Server: serverSection,
  Clients: clientsSection,
  Memory: memorySection,
  Persistence: persistenceSection,
  Threads: threadsSection,
  Stats: statsSection,
  Replication: replicationSection,
  CPU: cpuSection,
  Hotkeys: hotKeysSection,
  Modules: modulesSection,
  Commandstats: commandStatsSection,
  Errorstats: errorStatsSection,
  Latencystats: latencyStatsSection,
  Cluster: ({ server }) => ({ cluster_enabled: Number(server.settings['cluster-enabled']) }),
  Keyspace: keyspaceSection,
  Keysizes: keySizesSection,
};

const NOT_BY_DEFAULT = ['commandstats', 'latencystats'];

export function linesOf(fields: InfoFields): string[] {
  return Object.entries(fields).flatMap(([name, values = []]) =>
    [values].flat().map((value) => `${name}:${value}\r\n`),
  );
}

function info(client: Client, argv: Bytes[]): Reply {
  const asked = new Set(argv.length === 1 ? ['default'] : argv.slice(1).map(keyword));
  const sections = Object.entries(SECTIONS).flatMap(([title, fieldsOf]) => {
    const name = title.toLowerCase();
    const wasAskedFor = asked.has(name) || asked.has('all') || asked.has('everything');
    if (!wasAskedFor && (!asked.has('default') || NOT_BY_DEFAULT.includes(name))) return [];
    return `# ${title}\r\n${linesOf(fieldsOf(client, wasAskedFor)).join('')}`;
  });
  return verbatim(sections.join('\r\n'));
}

export const infoCommand: CommandSpec = {
  name: 'info',
  usage: '[section [section ...]]',
  summary: "Reports the server's state and counters.",
  arity: -1,
  flags: ['loading', 'stale'],
  categories: ['dangerous'],
  differs:
    '[Some fields](configuration.md#info) are modelled, describe the whole process, or are left out. ' +
    '`subexpiry` stops counting a hash once HSET clears its last field TTL, where Redis may go on. ' +
    `\`server_name\` is added. ${SAMPLED_TIMING}`,
  run: info,
};
