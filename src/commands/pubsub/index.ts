import type { CommandFamily } from '../../server/command-table.js';

export const pubSubFamily: CommandFamily = { group: 'pubsub', commands: [] };
