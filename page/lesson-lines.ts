import type { Lesson } from '../src/lab/index.js';
import { lessons } from '../src/lab/lessons/index.js';
import type { Bookmark, Replay } from './link.js';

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

/** A lesson may have changed since a link was made. The link's lines still replay, but not under the lesson's text. */
export function fittingBookmark({ seed, lines, lesson: bookmark }: Replay): Bookmark | undefined {
  const lesson = bookmark && lessonNamed(bookmark.name);
  const stage = lesson?.stages[bookmark!.stage];
  if (!stage || lesson.seed !== seed || !startsWith(lines, linesUpTo(bookmark!))) return undefined;
  return !bookmark!.prediction || stage.choices.includes(bookmark!.prediction) ? bookmark : undefined;
}
