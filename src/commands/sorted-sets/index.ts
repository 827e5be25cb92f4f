import type { CommandFamily } from '../../server/command-table.js';

export const sortedSetFamily: CommandFamily = { group: 'sorted-set', commands: [] };
