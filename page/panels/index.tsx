import type { FunctionComponent, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Panel, View } from '../lab-types.js';
import { lessonNamed, linesUpTo } from '../lesson-lines.js';
import type { Bookmark } from '../link.js';
import type { Timeline } from '../timeline.js';
import { Cursors } from './cursors.js';
import { Deadlines } from './deadlines.js';
import { Eviction } from './eviction.js';
import { LazyFree } from './lazy-free.js';
import type { PanelProps } from './shared.js';
import { Slots } from './slots.js';
import { Tables } from './tables.js';

interface PanelKind {
  readonly title: string;
  readonly Body: FunctionComponent<PanelProps>;
  readonly hasContent: (view: View) => boolean;
}

/** The tables come last, because they alone can be tall. */
const PANELS: Record<Panel, PanelKind> = {
  slots: { title: 'Slot map', Body: Slots, hasContent: ({ slots }) => slots !== undefined },
  cursor: { title: 'Cursor', Body: Cursors, hasContent: ({ scans }) => scans.length > 0 },
  deadlines: { title: 'Deadlines', Body: Deadlines, hasContent: ({ deadlines }) => deadlines.count > 0 },
  'lazy-free': { title: 'Lazy-free queue', Body: LazyFree, hasContent: ({ lazyFree }) => lazyFree.count > 0 },
  eviction: { title: 'Eviction', Body: Eviction, hasContent: ({ eviction }) => eviction !== undefined },
  tables: { title: 'Hash table', Body: Tables, hasContent: () => true },
};

/** A lesson's own, and any that the user's lines fill at some step. So none comes or goes while stepping. */
function panelsFor(timeline: Timeline, bookmark: Bookmark | undefined): Panel[] {
  const wanted = bookmark ? lessonNamed(bookmark.name)!.panels : ['tables'];
  const ownFrames = timeline.frames.slice(timeline.after(bookmark ? linesUpTo(bookmark).length : 0));
  return (Object.keys(PANELS) as Panel[]).filter(
    (name) => wanted.includes(name) || ownFrames.some(({ view }) => PANELS[name].hasContent(view)),
  );
}

export function Panels(props: { timeline: Timeline; position: number; bookmark: Bookmark | undefined }): VNode {
  const { timeline, position, bookmark } = props;
  const names = useMemo(() => panelsFor(timeline, bookmark), [timeline]);
  const peakBytes = useMemo(() => Math.max(1, ...timeline.frames.map(({ view }) => view.usedBytes)), [timeline]);
  const view = timeline.viewAt(position);
  const steps = timeline.framesOf(timeline.frameAt(position)?.turn ?? 0, position);
  return (
    <>
      {names.map((name) => {
        const { title, Body } = PANELS[name];
        return (
          <section key={name} class="panel" aria-label={title}>
            <h2>{title}</h2>
            <Body view={view} event={steps.at(-1)?.event} steps={steps} peakBytes={peakBytes} />
          </section>
        );
      })}
    </>
  );
}
