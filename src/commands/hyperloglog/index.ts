import type { CommandFamily } from '../../server/command-table.js';
import { countingCommands } from './counting.js';
import { debuggingCommands } from './debugging.js';

export const hyperLogLogFamily: CommandFamily = {
  group: 'hyperloglog',
  commands: [...countingCommands, ...debuggingCommands],
};
