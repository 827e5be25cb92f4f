import { ReplyError } from '../../base/errors.js';
import type { Servers } from '../targets/servers.js';
import type { Answer } from '../targets/source.js';
import { infoField } from '../targets/topology.js';

export interface Eviction {
  policy: string;
  /** Whether `maxmemory` is set. */
  isLimited: boolean;
}

function configValue(answer: Answer): string | undefined {
  return Array.isArray(answer) ? (answer[1] as string | undefined) : undefined;
}

/** Each master's eviction settings, or why they are unknown. Hosted services deny CONFIG more often than INFO. */
export async function readEviction(servers: Servers): Promise<(Eviction | string)[]> {
  return Promise.all(
    servers.topology.masters.map(async (master) => {
      const [info] = await servers.run(master, [['INFO', 'memory']]);
      const names = ['maxmemory-policy', 'maxmemory'];
      let [policy, limit] = names.map((name) => infoField(info, name.replace('-', '_')));
      if (policy === undefined) {
        const answers = await servers.run(
          master,
          names.map((name) => ['CONFIG', 'GET', name]),
        );
        [policy, limit] = answers.map(configValue);
        if (answers[0] instanceof ReplyError) return `neither INFO nor CONFIG gives the policy: ${answers[0].message}`;
      }
      return policy === undefined ? 'neither INFO nor CONFIG gives the policy' : { policy, isLimited: limit !== '0' };
    }),
  );
}

/** The databases that hold keys, as far as INFO tells. */
export async function readDatabases(servers: Servers): Promise<{ index: number; keys: number }[]> {
  const answers = await Promise.all(servers.topology.masters.map((it) => servers.run(it, [['INFO', 'keyspace']])));
  const keysIn = new Map<number, number>();
  for (const [, index, keys] of answers.join('\n').matchAll(/^db(\d+):keys=(\d+)/gm)) {
    keysIn.set(Number(index), (keysIn.get(Number(index)) ?? 0) + Number(keys));
  }
  return Array.from(keysIn, ([index, keys]) => ({ index, keys }));
}
