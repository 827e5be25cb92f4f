import type { CommandFamily } from '../../server/command-table.js';

export const sortFamily: CommandFamily = { group: 'generic', commands: [] };
