import { CommandSender } from '../sender.js';

export abstract class SortedSetCommands<T, Q> extends CommandSender<T, Q> {}
