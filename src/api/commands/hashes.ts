import { CommandSender } from '../sender.js';

export abstract class HashCommands<T, Q> extends CommandSender<T, Q> {}
