import type { VNode } from 'preact';
import type { View } from '../../src/lab/index.js';
import { span } from '../../src/lab/wording.js';
import type { Session } from '../session.js';

const JUMPS = ['100ms', '1s', '10s', '1m'];

export function Clock({ session, view }: { session: Session; view: View }): VNode {
  return (
    <p class="clock">
      <span>
        Clock <b>{span(view.elapsed)}</b>
      </span>
      {JUMPS.map((jump) => (
        <button key={jump} type="button" title="Advance the clock" onClick={() => session.enter(`.advance ${jump}`)}>
          +{jump}
        </button>
      ))}
    </p>
  );
}
