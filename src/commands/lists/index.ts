import type { CommandFamily } from '../../server/command-table.js';

export const listFamily: CommandFamily = { group: 'list', commands: [] };
