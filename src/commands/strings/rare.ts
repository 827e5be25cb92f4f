import type { CommandFamily } from '../../server/declarations/command-table.js';
import { increxCommand } from './bounded-counter.js';
import { lcsCommand } from './lcs.js';

/** These are long and seldom used, so a first GET does not load them. */
export const rareStringFamily: CommandFamily = { group: 'string', commands: [increxCommand, lcsCommand] };
