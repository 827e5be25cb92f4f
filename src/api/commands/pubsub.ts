import { CommandSender } from '../sender.js';

export abstract class PubSubCommands<T, Q> extends CommandSender<T, Q> {}
