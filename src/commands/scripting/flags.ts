/** What a script or function may declare about itself, in the order that FUNCTION LIST shows. */
export const SCRIPT_FLAGS = ['no-writes', 'allow-oom', 'allow-stale', 'no-cluster', 'allow-cross-slot-keys'] as const;

export type ScriptFlag = (typeof SCRIPT_FLAGS)[number];

export function scriptFlag(name: string): ScriptFlag | undefined {
  return SCRIPT_FLAGS.find((flag) => flag === name);
}
