import { CommandSender } from '../sender.js';

export abstract class AdminCommands<T, Q> extends CommandSender<T, Q> {}
