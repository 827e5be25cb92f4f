import type { CommandFamily } from '../../server/command-table.js';
import { container } from '../help.js';
import { ownClientCommands } from './own.js';

export const clientFamily: CommandFamily = {
  group: 'connection',
  commands: [
    ...container('client', 'Looks at and manages connections.', 'connection'),
    ...ownClientCommands.map((spec) => ({ ...spec, categories: 'connection' })),
  ],
};
