import { CommandSender } from '../sender.js';

export abstract class TrackingCommands<T, Q> extends CommandSender<T, Q> {}
