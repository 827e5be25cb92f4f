import type { CommandFamily } from '../../server/command-table.js';

export const dumpFamily: CommandFamily = { group: 'generic', commands: [] };
