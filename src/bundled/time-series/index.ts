// Redis 8's time series. docs/data-types.md is the manual.
import { defineModule } from '../../modules/define.js';
import { defineCommands } from './define-commands.js';
import { timeSeriesMethods } from './methods.js';
import { queryCommands } from './query-commands.js';
import { readCommands } from './read-commands.js';
import { SETTINGS } from './settings.js';
import { SERIES } from './type.js';
import { writeCommands } from './write-commands.js';

export const timeSeries = defineModule({
  name: 'timeseries',
  version: 80800,
  categories: ['timeseries'],
  settings: SETTINGS,
  types: [SERIES],
  commands: [...defineCommands, ...writeCommands, ...readCommands, ...queryCommands],
  methods: timeSeriesMethods,
});
