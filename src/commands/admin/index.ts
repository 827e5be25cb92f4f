import type { CommandFamily } from '../../server/command-table.js';

export const adminFamily: CommandFamily = { group: 'server', commands: [] };
