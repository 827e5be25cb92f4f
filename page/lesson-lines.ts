import { lessons } from '../src/lab/lessons/index.js';
import type { Lesson, Step } from './lab-types.js';
import type { Bookmark, Script } from './link.js';

export function startsWith(lines: readonly string[], first: readonly string[]): boolean {
  return first.every((line, i) => line === lines[i]);
}

export function lessonNamed(name: string): Lesson | undefined {
  return lessons.find((lesson) => lesson.name === name);
}

/** The lesson's lines up to the bookmark. Those that give a question's answer away wait for the prediction. */
export function linesUpTo({ name, stage, prediction }: Bookmark): string[] {
  const { stages } = lessonNamed(name)!;
  return [
    ...stages.slice(0, stage).flatMap(({ setup, lines }) => [...setup, ...lines]),
    ...stages[stage].setup,
    ...(prediction === undefined ? [] : stages[stage].lines),
  ];
}

/** Whether a step is worth stopping at. A lesson passes over its setup and its distractions, but not the user's lines. */
export function stepFilter(bookmark: Bookmark | undefined): (turn: number, step: Step) => boolean {
  const { stages = [], hides = [] } = (bookmark && lessonNamed(bookmark.name)) ?? {};
  const isSetup = stages.flatMap(({ setup, lines }) => [...setup.map(() => true), ...lines.map(() => false)]);
  const lineCount = bookmark ? linesUpTo(bookmark).length : 0;
  return (turn, { event }) => turn >= lineCount || 'text' in event || !(isSetup[turn] || hides.includes(event.kind));
}

/** How many lines come before the bookmark's question. */
export function linesBeforeQuestion(bookmark: Bookmark): number {
  return linesUpTo({ ...bookmark, prediction: undefined }).length;
}

/** A lesson may have changed since a link was made. The link's lines still replay, but not under the lesson's text. */
export function fittingBookmark({ seed, lines, lesson: bookmark }: Script): Bookmark | undefined {
  const lesson = bookmark && lessonNamed(bookmark.name);
  const stage = lesson?.stages[bookmark!.stage];
  if (!stage || lesson.seed !== seed || !startsWith(lines, linesUpTo(bookmark!))) return undefined;
  return !bookmark!.prediction || stage.choices.includes(bookmark!.prediction) ? bookmark : undefined;
}
