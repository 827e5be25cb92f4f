import type { CommandFamily } from '../../server/command-table.js';

export const streamFamily: CommandFamily = { group: 'stream', commands: [] };
