import { Command } from 'commander';
import { lessons } from '../lab/lessons/index.js';
import type { Lesson, Stage } from '../lab/lessons/types.js';
import { type Beat, beatsOf, CHOICE_KEYS } from './explain-script.js';
import { Keyboard } from './explain-terminal.js';

export function explainCommand(): Command {
  return new Command('explain')
    .description('take a lesson on the running engine, a step at a time')
    .argument('[lesson]', 'its name or number')
    .option('--list', 'list the lessons')
    .action(async (name: string | undefined, { list }: { list?: boolean }) => {
      if (list || name === undefined) listLessons();
      else if (process.stdin.isTTY && process.stdout.isTTY) await stepThrough(beatsOf(findLesson(name)));
      else printWhole(beatsOf(findLesson(name)));
    });
}

function listLessons(): void {
  const width = Math.max(...lessons.map(({ name }) => name.length));
  for (const { name, title } of lessons) console.log(`${name.padEnd(width)}  ${title}`);
}

function findLesson(wanted: string): Lesson {
  const lesson = lessons.find(({ name }, i) => name === wanted.toLowerCase() || String(i + 1) === wanted);
  if (lesson) return lesson;
  throw new Error(`there is no lesson '${wanted}'; the lessons are ${lessons.map(({ name }) => name).join(', ')}`);
}

/** On paper a picture for every step would bury the text, so there is one for each line that changes it. */
function printWhole(beats: Iterable<Beat>): void {
  let shown = '';
  for (const beat of beats) {
    console.log(beat.kind === 'answer' ? `\n${beat.text}` : beat.text);
    if (beat.kind === 'question') shown = beat.text;
    if (beat.kind !== 'step' || !beat.settles || shown.includes(beat.picture)) continue;
    shown = beat.picture;
    console.log(`\n${beat.picture}`);
  }
}

/** Returns the choice, `q`, or undefined for no guess. */
async function askGuess(keyboard: Keyboard, { choices }: Stage): Promise<string | undefined> {
  for (;;) {
    const key = await keyboard.press(
      `[a-${CHOICE_KEYS[choices.length - 1]}: your guess, Enter: just show me, q: quit]`,
    );
    if (key === 'q') return key;
    if (key === 'return' || key === 'enter' || key === 'space') return undefined;
    const choice = choices.find((_, i) => CHOICE_KEYS[i] === key);
    if (choice !== undefined) return choice;
  }
}

async function stepThrough(beats: Iterable<Beat>): Promise<void> {
  const keyboard = new Keyboard();
  let guess: string | undefined;
  let key = '';
  for (const beat of beats) {
    if (beat.kind === 'answer') console.log(guess === undefined ? '' : `\n${verdict(guess, beat.stage)}`);
    console.log(beat.text);
    if (beat.kind === 'question') {
      guess = await askGuess(keyboard, beat.stage);
      key = guess === 'q' ? 'q' : '';
    } else if (beat.kind === 'answer') {
      key = await keyboard.press('[any key: go on, q: quit]');
    } else if (beat.kind === 'step' && (key !== 's' || beat.settles)) {
      console.log(`\n${beat.picture}\n`);
      if (key !== 's') key = await keyboard.press('[any key: next step, s: skip to the answer, q: quit]');
    }
    if (key === 'q') break;
  }
  keyboard.close();
}

function verdict(guess: string, { answer }: Stage): string {
  return guess === answer ? 'You were right.' : `You guessed: ${guess}`;
}
