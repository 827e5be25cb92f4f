import type { CommandFamily } from '../../server/command-table.js';

export const bitmapFamily: CommandFamily = { group: 'bitmap', commands: [] };
