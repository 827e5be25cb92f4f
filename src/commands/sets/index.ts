import type { CommandFamily } from '../../server/command-table.js';

export const setFamily: CommandFamily = { group: 'set', commands: [] };
