import { CommandSender } from '../sender.js';

export abstract class SetCommands<T, Q> extends CommandSender<T, Q> {}
