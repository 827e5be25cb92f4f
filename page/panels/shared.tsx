import type { VNode } from 'preact';
import type { TraceEvent, View } from '../../src/lab/index.js';

export interface PanelProps {
  view: View;
  event: TraceEvent | undefined;
}

export function percent(fraction: number): string {
  return `${fraction * 100}%`;
}

/** A key's name, with a word for anything that its colour also says. */
export function Key({ name, view, note }: { name: string; view: View; note?: string }): VNode {
  return (
    <span class="key" data-key={name} data-marked={view.marked.keys.includes(name)} data-note={note}>
      {name === '' ? '""' : name}
      {note && <small> {note}</small>}
    </span>
  );
}
