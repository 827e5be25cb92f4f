import type { CommandFamily } from '../../server/command-table.js';

export const aclFamily: CommandFamily = { group: 'server', commands: [] };
