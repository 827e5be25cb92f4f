import { type Engine, serverOf } from '../../api/engine.js';
import { type Removable, removable } from '../support.js';
import { ArmedFault } from './armed-fault.js';
import { FaultInjector } from './injector.js';
import { checkRule, type FaultRule } from './rule.js';

/** A fault in force. Removing it also releases what it holds. */
export interface Fault extends Removable {
  /** How many times it has struck. */
  readonly count: number;
  /** Resolves when it first strikes. */
  readonly reached: Promise<void>;
  /** Lets the commands that it is holding or delaying run now. */
  release(): void;
}

/** Makes chosen commands or connections fail, whichever kind of client sends them. The oldest matching fault acts first. */
export function addFault(engine: Engine, rule: FaultRule): Fault {
  const server = serverOf(engine);
  checkRule(rule);
  const fault = new ArmedFault(server, rule);
  const injector = server.use(FaultInjector);
  injector.add(fault);
  return {
    ...removable(() => injector.remove(fault)),
    get count() {
      return fault.count;
    },
    reached: fault.reached,
    release: () => injector.release(fault),
  };
}

/** Removes every fault. */
export function clearFaults(engine: Engine): void {
  const injector = serverOf(engine).used(FaultInjector);
  // Newest first, or a released command would run into a fault that is about to go.
  for (const fault of injector?.faults.toReversed() ?? []) injector!.remove(fault);
}
