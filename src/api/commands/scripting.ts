import { CommandSender } from '../sender.js';

export abstract class ScriptingCommands<T, Q> extends CommandSender<T, Q> {}
