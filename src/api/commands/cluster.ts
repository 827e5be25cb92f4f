import { CommandSender } from '../sender.js';

export abstract class ClusterCommands<T, Q> extends CommandSender<T, Q> {}
