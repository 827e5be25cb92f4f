import { CommandSender } from '../sender.js';

export abstract class BitmapCommands<T, Q> extends CommandSender<T, Q> {}
