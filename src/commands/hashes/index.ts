import type { CommandFamily } from '../../server/command-table.js';

export const hashFamily: CommandFamily = { group: 'hash', commands: [] };
