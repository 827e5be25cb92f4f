import type { CommandFamily } from '../../server/command-table.js';

export const trackingFamily: CommandFamily = { group: 'connection', commands: [] };
