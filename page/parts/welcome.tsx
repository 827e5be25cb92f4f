import type { VNode } from 'preact';
import { lessons } from '../../src/lab/lessons/index.js';
import { lessonHref } from '../address.js';
import type { Session } from '../session.js';

const SUGGESTIONS = ['SET fruit apple EX 30', '.fill 8', '.next COUNT 2', '.fill 100000', '.cluster 3', '.help'];

function Suggestions({ session }: { session: Session }): VNode {
  return (
    <p class="buttons">
      {SUGGESTIONS.map((line) => (
        <button key={line} type="button" onClick={() => session.enter(line)}>
          <code>{line}</code>
        </button>
      ))}
    </p>
  );
}

/** The list of lessons, which folds away to make room for the user's own commands. */
export function Welcome({ session }: { session: Session }): VNode {
  const isFresh = session.script.lines.length === 0;
  return (
    <nav class="lesson" aria-label="Lessons">
      <h2>How Redis keeps its keys</h2>
      <details open={isFresh}>
        <summary>Take a lesson</summary>
        <ol class="contents">
          {lessons.map(({ name, title }) => (
            <li key={name}>
              <a href={lessonHref(name)}>{title}</a>
            </li>
          ))}
        </ol>
      </details>
      {!isFresh && <Suggestions session={session} />}
    </nav>
  );
}

/** Takes the panels' place until there is something to draw. */
export function Guide({ session }: { session: Session }): VNode {
  return (
    <section class="panel guide" aria-label="Start here">
      <h2>Start here</h2>
      <div>
        A working engine with Redis's data structures runs in this page. Each command is cut into steps, and you see the
        engine as it stood at each one. A lesson asks you to predict what a command will do, and then shows you.
      </div>
      <p>
        <a class="button primary" href={lessonHref(lessons[0].name)}>
          Begin lesson 1
        </a>
      </p>
      <p>Or type any Redis command. Lines that start with a dot are the lab's own. Try these, in order:</p>
      <Suggestions session={session} />
      <p class="faint">
        On the keyboard, ← and → step, / goes to the command line, ↑ recalls a line and Tab completes a name.{' '}
        <a href="NOTICES.txt" target="_blank" rel="noopener">
          Licences
        </a>
      </p>
    </section>
  );
}
