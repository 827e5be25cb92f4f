import type { CommandFamily } from '../../server/command-table.js';
import { functionCommands } from './functions.js';
import { scriptCommands } from './scripts.js';

export const scriptingFamily: CommandFamily = {
  group: 'scripting',
  commands: [...scriptCommands, ...functionCommands],
};
