import { CommandSender } from '../sender.js';

export abstract class ClientCommands<T, Q> extends CommandSender<T, Q> {}
