import { CommandSender } from '../sender.js';

export abstract class StreamCommands<T, Q> extends CommandSender<T, Q> {}
