import type { Lesson } from './types.js';

export const cursor: Lesson = {
  name: 'cursor',
  title: 'Why the cursor counts in reversed bits',
  seed: 15,
  panels: ['tables', 'cursor'],
  stages: [
    {
      text:
        'SCAN lists the keys a few buckets at a time. The server remembers nothing between calls: each reply starts ' +
        'with a cursor, the number of the bucket to visit next, and you send it back. You start at 0.',
      setup: ['MSET a 1 b 1 c 1 d 1'],
      question: 'The first call visits bucket 0 of these 4. Which cursor comes back?',
      choices: ['1', '2', '3'],
      lines: ['SCAN 0 COUNT 1'],
      answer: '2',
      explanation:
        'The cursor counts with its bits backwards. Turn 00 round, add one to get 01, and turn that round: 10, ' +
        'which is 2.',
    },
    {
      text:
        'The strip of hash space lines up all possible hashes by their bits read backwards. Each bucket is one ' +
        'stretch of it, and bucket 0 has just covered the first quarter.',
      setup: [],
      question: 'Cursor 2 is 10, or 01 backwards. Which cursor comes after it?',
      choices: ['0', '1', '3'],
      lines: ['SCAN 2 COUNT 1'],
      answer: '1',
      explanation:
        '01 and one make 10, which turned round is 01. The order 0, 2, 1, 3 looks jumbled, but on the strip it runs ' +
        'straight from left to right.',
    },
    {
      text:
        'Half way through our scan, the table doubles. Each bucket splits in two: 0 into 0 and 4, 2 into 2 and 6, ' +
        '1 into 1 and 5, 3 into 3 and 7. We have been to the old 0 and 2, and our cursor is still 1.',
      setup: ['SET e 1', '.tick'],
      question: 'Which of the 8 buckets does the rest of the scan visit?',
      choices: ['1, 2, 3, 4, 5, 6, 7', '1, 5, 3, 7', '1, 3'],
      lines: ['SCAN 1'],
      answer: '1, 5, 3, 7',
      explanation:
        'Exactly the halves of the buckets that were left. A split adds a bit at the front of the number, so at ' +
        'the back when it is reversed: the two halves stay side by side, in the stretch that their bucket had.',
    },
  ],
  takeaway:
    'The cursor is a point on the strip, and all to its left has been visited. A resize only cuts the strip finer ' +
    'or coarser, so the point keeps its meaning.',
  sources: ['src/structures/cursor.ts', 'src/structures/dict.ts'],
};
