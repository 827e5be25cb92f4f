import { CommandSender } from '../sender.js';

export abstract class HyperLogLogCommands<T, Q> extends CommandSender<T, Q> {}
