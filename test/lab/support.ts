import { createLab, type Step, type TableView, type TraceEvent } from '../../src/lab/index.js';

/** A lab that has run `setup`, and a function that runs more lines in it and returns their steps. */
export function labAfter(setup: string[] = [], seed = 1) {
  const lab = createLab({ seed });
  const run = (...lines: string[]) => lines.flatMap((line) => lab.run(line).steps);
  const failure = run(...setup).find(({ event }) => event.kind === 'mistake' || ('isError' in event && event.isError));
  if (failure) throw new Error(`The setup failed: ${failure.sentence}`);
  return { lab, run };
}

export function ofKind<Kind extends TraceEvent['kind']>(steps: Step[], kind: Kind) {
  return steps.filter(({ event }) => event.kind === kind) as (Step & { event: TraceEvent & { kind: Kind } })[];
}

export function replies(steps: Step[]): string[] {
  return ofKind(steps, 'reply').map(({ sentence }) => sentence);
}

/** A table as one string for each bucket: its keys from the head. */
export function chains(table: TableView | undefined): string[] | undefined {
  return table?.buckets.map(({ keys }) => keys.join(' '));
}
