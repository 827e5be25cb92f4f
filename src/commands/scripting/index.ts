import type { CommandFamily } from '../../server/command-table.js';

export const scriptingFamily: CommandFamily = { group: 'scripting', commands: [] };
