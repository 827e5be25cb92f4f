import { CommandSender } from '../sender.js';

export abstract class ListCommands<T, Q> extends CommandSender<T, Q> {}
