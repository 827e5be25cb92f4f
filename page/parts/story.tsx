import type { VNode } from 'preact';
import { counted } from '../../src/lab/wording.js';
import { linesBeforeQuestion, linesUpTo } from '../lesson-lines.js';
import type { Session } from '../session.js';
import type { Timeline } from '../timeline.js';
import { Sentence } from './narration.js';

const MOST_SENTENCES = 16;

/** The story is of the current line or, in a lesson, of all the lines that answer the question. */
function firstTurn({ script: { lesson } }: Session, current: number): number {
  if (!lesson || current >= linesUpTo(lesson).length) return current;
  return linesBeforeQuestion(lesson);
}

/** The steps that led to the picture, so that nobody has to remember them. */
export function Story({ session, timeline }: { session: Session; timeline: Timeline }): VNode | null {
  const { position } = session;
  const start = timeline.after(firstTurn(session, timeline.frameAt(position)?.turn ?? 0));
  const first = Math.max(start, position - MOST_SENTENCES);
  if (position - start < 2) return null;
  return (
    <section class="panel story" aria-label="What happened">
      <h2>What happened</h2>
      {first > start && <p class="faint">After {counted(first - start, 'earlier step')}:</p>}
      <ol start={first - start + 1}>
        {timeline.frames.slice(first, position).map((frame, i) => (
          <li key={first + i} aria-current={first + i + 1 === position}>
            {timeline.after(frame.turn) === first + i && frame.event.kind !== 'command-started' && (
              <code>{timeline.lines[frame.turn]}: </code>
            )}
            <Sentence step={frame} />
          </li>
        ))}
      </ol>
    </section>
  );
}
