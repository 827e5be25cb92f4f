import type { VNode } from 'preact';
import type { Step } from '../lab-types.js';
import type { Timeline } from '../timeline.js';

export function Sentence({ step: { event, sentence } }: { step: Step }): VNode {
  if (event.kind !== 'reply') return <>{sentence}</>;
  return (
    <>
      The reply: <samp>{event.brief}</samp>
    </>
  );
}

/** The line being run, and the engine's sentence on the step that is shown. */
export function Narration({ timeline, position }: { timeline: Timeline; position: number }): VNode {
  const frame = timeline.frameAt(position);
  const start = timeline.after(frame?.turn ?? 0);
  return (
    <div class="narration">
      <p class="now">
        <code>› {frame && timeline.lines[frame.turn]}</code>
        {frame && (
          <span class="faint">
            step {position - start} of {timeline.after(frame.turn + 1) - start}
          </span>
        )}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long one scrolls, so the keyboard must be able to reach it. */}
      <p class="sentence" aria-live="polite" tabIndex={0}>
        {frame ? <Sentence step={frame} /> : 'The engine is empty. No command has run yet.'}
      </p>
    </div>
  );
}
