import type { VNode } from 'preact';
import type { Timeline } from '../timeline.js';

/** The line being run, and the engine's sentence on the step that is shown. */
export function Narration({ timeline, position }: { timeline: Timeline; position: number }): VNode {
  const frame = timeline.frameAt(position);
  const turn = frame && timeline.turns[frame.turn];
  return (
    <div class="narration">
      <p class="now">
        <code>› {turn?.line}</code>
        {turn && (
          <span class="faint">
            step {position - timeline.after(frame.turn)} of {turn.steps.length}
          </span>
        )}
      </p>
      <p class="sentence" aria-live="polite">
        {frame?.event.kind === 'reply' ? (
          <>
            The reply: <samp>{frame.sentence}</samp>
          </>
        ) : (
          (frame?.sentence ?? 'The engine is empty. No command has run yet.')
        )}
      </p>
    </div>
  );
}
