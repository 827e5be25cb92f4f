import type { CommandFamily } from '../../server/command-table.js';

export const clusterFamily: CommandFamily = { group: 'cluster', commands: [] };
