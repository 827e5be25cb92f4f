export { addFault, clearFaults, type Fault } from './faults/index.js';
export type { FaultRule } from './faults/rule.js';
export type { Removable } from './support.js';
