import type { CommandFamily } from '../../server/command-table.js';

export const geoFamily: CommandFamily = { group: 'geo', commands: [] };
