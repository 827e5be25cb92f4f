import type { VNode } from 'preact';
import { span } from '../../src/lab/wording.js';
import type { View } from '../lab-types.js';
import type { Session } from '../session.js';

const JUMPS = ['100ms', '1s', '10s', '1m'];

/** Time and background work. Each button enters a line, so that a link replays it. */
export function Clock({ session, view }: { session: Session; view: View }): VNode {
  const button = (text: string, line: string, title: string): VNode => (
    <button type="button" title={title} onClick={() => session.enter(line)}>
      {text}
    </button>
  );
  return (
    <div class="clock">
      <p>
        <span>
          Clock <b>{span(view.elapsed)}</b>
        </span>
        {JUMPS.map((jump) => button(`+${jump}`, `.advance ${jump}`, 'Advance the clock'))}
      </p>
      <p>
        <span>
          Background work <b>{view.isBackgroundHeld ? 'held' : 'on'}</b>
        </span>
        {view.isBackgroundHeld
          ? button('Release', '.release', 'Let it run as the clock moves')
          : button('Hold', '.hold', 'Stop it from running as the clock moves')}
        {button('Tick', '.tick', 'Run one round of active expiry and rehashing')}
        {button('Free', '.free', 'Free one slice of the lazy-free queue')}
      </p>
    </div>
  );
}
