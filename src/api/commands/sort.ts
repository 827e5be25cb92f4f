import { CommandSender } from '../sender.js';

export abstract class SortCommands<T, Q> extends CommandSender<T, Q> {}
