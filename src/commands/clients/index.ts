import type { CommandFamily } from '../../server/command-table.js';

export const clientFamily: CommandFamily = { group: 'connection', commands: [] };
