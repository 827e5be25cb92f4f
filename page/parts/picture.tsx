import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Panels } from '../panels/index.js';
import type { Session } from '../session.js';
import type { Timeline } from '../timeline.js';
import { Story } from './story.js';
import { Guide } from './welcome.js';

/** Unlike `scrollIntoView`, this never moves the page, which on a phone would take the controls from under a thumb. */
function reveal(box: Element, item: Element): void {
  const [outer, inner] = [box.getBoundingClientRect(), item.getBoundingClientRect()];
  box.scrollBy(0, Math.max(0, inner.bottom - outer.bottom) + Math.min(0, inner.top - outer.top));
}

/** The panels, kept scrolled to the bucket that the step concerns. */
export function Picture({ session, timeline }: { session: Session; timeline: Timeline }): VNode {
  const { script, position } = session;
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(() => box.current!.scrollTo(0, 0), [script.lesson]);
  useLayoutEffect(() => {
    for (const bucket of box.current!.querySelectorAll('.bucket[aria-current=true]')) reveal(box.current!, bucket);
  }, [timeline, position]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must be able to reach it.
    <section ref={box} class="panels" aria-label="The engine" tabIndex={0}>
      {script.lines.length === 0 && !script.lesson ? (
        <Guide session={session} />
      ) : (
        <Panels timeline={timeline} position={position} bookmark={script.lesson} />
      )}
      <Story session={session} timeline={timeline} />
    </section>
  );
}
