import { CommandSender } from '../sender.js';

export abstract class DumpCommands<T, Q> extends CommandSender<T, Q> {}
