import { CommandSender } from '../sender.js';

export abstract class AclCommands<T, Q> extends CommandSender<T, Q> {}
