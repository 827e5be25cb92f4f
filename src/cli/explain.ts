import { Command } from 'commander';
import { findLesson, lessons } from '../lab/lessons/index.js';
import type { Lesson, Stage } from '../lab/lessons/types.js';
import { type Beat, beatsOf, CHOICE_KEYS, choiceText } from './explain-script.js';
import { Keyboard } from './explain-terminal.js';

export function explainCommand(): Command {
  return new Command('explain')
    .description('take a lesson on the running engine, a step at a time')
    .argument('[lesson]', 'its name or number')
    .option('--list', 'list the lessons')
    .action(async (name: string | undefined, { list }: { list?: boolean }) => {
      if (list || name === undefined) listLessons();
      else if (process.stdin.isTTY && process.stdout.isTTY) await stepThrough(beatsOf(requireLesson(name)));
      else for (const { text } of beatsOf(requireLesson(name))) console.log(text);
    });
}

function listLessons(): void {
  const width = Math.max(...lessons.map(({ name }) => name.length));
  for (const { name, title } of lessons) console.log(`${name.padEnd(width)}  ${title}`);
}

function requireLesson(wanted: string): Lesson {
  const lesson = findLesson(wanted);
  if (lesson) return lesson;
  throw new Error(`there is no lesson '${wanted}'; the lessons are ${lessons.map(({ name }) => name).join(', ')}`);
}

/** Returns the choice, `q`, or undefined for no guess. */
async function askGuess(keyboard: Keyboard, { choices }: Stage): Promise<string | undefined> {
  const hint = `[a-${CHOICE_KEYS[choices.length - 1]}: your guess, Enter: just show me, q: quit]`;
  for (;;) {
    const key = await keyboard.press(hint);
    if (key === 'q') return key;
    if (key === 'return' || key === 'enter' || key === 'space') return undefined;
    const choice = choices.find((_, i) => CHOICE_KEYS[i] === key);
    if (choice !== undefined) return choice;
  }
}

function verdict(guess: string, stage: Stage): string {
  return guess === stage.answer ? 'You were right.' : `You guessed ${choiceText(stage, guess)}`;
}

async function stepThrough(beats: Iterable<Beat>): Promise<void> {
  const keyboard = new Keyboard();
  let guess: string | undefined;
  let key = '';
  for (const beat of beats) {
    if (beat.kind === 'answer' && guess !== undefined) console.log(verdict(guess, beat.stage));
    console.log(beat.text);
    if (beat.kind === 'question') {
      guess = await askGuess(keyboard, beat.stage);
      key = guess === 'q' ? 'q' : '';
    } else if (beat.kind === 'answer') {
      key = await keyboard.press('[any key: go on, q: quit]');
    } else if (beat.kind === 'step' && key !== 's') {
      key = await keyboard.press(`\n${beat.picture}\n\n[any key: next step, s: skip to the answer, q: quit]`);
    }
    if (key === 'q') break;
  }
  keyboard.close();
}
