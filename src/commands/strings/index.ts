import type { CommandFamily } from '../../server/declarations/command-table.js';
import { comparingCommands } from './comparing.js';
import { counterCommands } from './counters.js';
import { gettingCommands } from './getting.js';
import { rangeCommands } from './ranges.js';
import { settingCommands } from './setting.js';
import { settingManyCommands } from './setting-many.js';

export const stringFamily: CommandFamily = {
  group: 'string',
  commands: [
    ...gettingCommands,
    ...settingCommands,
    ...settingManyCommands,
    ...comparingCommands,
    ...counterCommands,
    ...rangeCommands,
  ],
};
