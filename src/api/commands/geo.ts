import { CommandSender } from '../sender.js';

export abstract class GeoCommands<T, Q> extends CommandSender<T, Q> {}
