import { createLab, type Lab } from '../lab/lab.js';
import { lessons } from '../lab/lessons/index.js';
import type { Lesson, Stage } from '../lab/lessons/types.js';
import type { Step } from '../lab/step-log.js';
import { draw } from './explain-drawing.js';
import { wrapped } from './explain-terminal.js';

/** A lesson as the terminal shows it, in the pieces between which it can wait. */
export type Beat =
  | { kind: 'text'; text: string }
  | { kind: 'question'; text: string; stage: Stage }
  // `picture` is how things stood then; the last step of a line `settles` it.
  | { kind: 'step'; text: string; picture: string; settles: boolean }
  | { kind: 'answer'; text: string; stage: Stage };

export const CHOICE_KEYS = 'abcd';

export function stepText({ event, sentence }: Step): string {
  if (event.kind === 'mistake') return wrapped(sentence, '  ! ');
  if (event.kind === 'reply') return sentence.replace(/^/gm, '  ');
  return wrapped(sentence, event.kind === 'note' ? '  ' : '  - ');
}

function* stageBeats(lab: Lab, stage: Stage, { panels, hides = [] }: Lesson): Generator<Beat> {
  const setup = stage.setup.map((line) => `> ${line}\n${stepText(lab.run(line).steps.at(-1)!)}`);
  const choices = stage.choices.map((choice, i) => `  ${CHOICE_KEYS[i]}) ${choice}`);
  const question = [wrapped(stage.question, 'Predict: '), ...choices].join('\n');
  const parts = [wrapped(stage.text), setup.join('\n'), draw(lab.view(), panels), question];
  yield { kind: 'question', text: `${parts.filter(Boolean).join('\n\n')}\n`, stage };

  for (const line of stage.lines) {
    yield { kind: 'text', text: `> ${line}` };
    const steps = lab
      .run(line)
      .steps.filter(({ event: { kind } }) => kind !== 'command-started' && !hides.includes(kind));
    for (const step of steps) {
      yield { kind: 'step', text: stepText(step), picture: draw(step.view, panels), settles: step === steps.at(-1) };
    }
  }
  yield { kind: 'answer', text: `${wrapped(stage.answer, 'Answer: ')}\n${wrapped(stage.explanation)}`, stage };
}

export function* beatsOf(lesson: Lesson): Generator<Beat> {
  const lab = createLab({ seed: lesson.seed });
  const number = lessons.indexOf(lesson) + 1;
  yield { kind: 'text', text: `Lesson ${number}: ${lesson.title}` };
  for (const [i, stage] of lesson.stages.entries()) {
    yield { kind: 'text', text: `\n── ${i + 1} of ${lesson.stages.length} ──\n` };
    yield* stageBeats(lab, stage, lesson);
  }
  const next = number < lessons.length ? `\nNext: keyspace explain ${lessons[number].name}` : '';
  yield {
    kind: 'text',
    text: `\n${wrapped(lesson.takeaway, 'Remember: ')}\n\nSource: ${lesson.sources.join(', ')}${next}`,
  };
}
