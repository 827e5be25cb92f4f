import type { CommandFamily } from '../../server/command-table.js';

export const hyperLogLogFamily: CommandFamily = { group: 'hyperloglog', commands: [] };
