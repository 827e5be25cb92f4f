import type { VNode } from 'preact';
import { lessons } from '../../src/lab/lessons/index.js';
import { lessonHref } from '../address.js';
import type { Session } from '../session.js';

const SUGGESTIONS = ['SET fruit apple EX 30', '.fill 8', '.next COUNT 2', '.fill 100000', '.cluster 3', '.help'];

export function Welcome({ session }: { session: Session }): VNode {
  return (
    <nav class="lesson" aria-label="Lessons">
      <h2>How Redis keeps its keys</h2>
      <p>A real engine runs in this page, and every picture comes from its trace.</p>
      {/* It folds away to make room for the user's own commands. */}
      <details open={session.script.lines.length === 0}>
        <summary>Take a lesson</summary>
        <ol class="contents">
          {lessons.map(({ name, title }) => (
            <li key={name}>
              <a href={lessonHref(name)}>{title}</a>
            </li>
          ))}
        </ol>
      </details>
      <p>Or type any Redis command below. Try these:</p>
      <p class="buttons">
        {SUGGESTIONS.map((line) => (
          <button key={line} type="button" onClick={() => session.enter(line)}>
            <code>{line}</code>
          </button>
        ))}
      </p>
      <p class="faint">
        Keys: ← and → step, / goes to the command line, ↑ recalls a line, Tab completes a name.{' '}
        <a href="NOTICES.txt" target="_blank" rel="noopener">
          Licences
        </a>
      </p>
    </nav>
  );
}
