import type { CommandFamily } from '../../server/command-table.js';
import { configCommands } from './config.js';
import { statusCommands } from './status.js';

export const adminFamily: CommandFamily = { group: 'server', commands: [...configCommands, ...statusCommands] };
