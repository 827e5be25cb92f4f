import type { Lesson } from './types.js';

export const counting: Lesson = {
  name: 'counting',
  title: 'A plain counting cursor misses keys after a shrink',
  seed: 751,
  panels: ['tables', 'cursor'],
  stages: [
    {
      text:
        'Why not just count 0, 1, 2, 3? Let us try that on the real table, beside SCAN. The counting cursor has ' +
        'done buckets 0 and 1, and SCAN has had one page. Watch "a", in bucket 9, which neither has reached.',
      setup: ['MSET a 1 b 1', '.for 1 12 SET tmp:$i x', '.tick', '.count 2', 'SCAN 0 COUNT 1'],
      question: 'We delete the tmp keys, and the table shrinks to 4 buckets. 9 is 1001: where does "a" go?',
      choices: ['Bucket 0', 'Bucket 1', 'Bucket 2', 'Bucket 3'],
      lines: ['.for 1 12 DEL tmp:$i', '.tick'],
      answer: 'Bucket 1',
      explanation: 'Only the last two bits count now, 01. Buckets 1, 5, 9 and 13 have all folded into bucket 1.',
    },
    {
      text: 'Both "a" and "b" have been there all along, so a correct scan must return both.',
      setup: [],
      question: 'The counting cursor goes on from 2. What does it miss?',
      choices: ['Nothing', '"a"', '"b"'],
      lines: ['.count'],
      answer: '"a"',
      explanation:
        '"a" jumped from ahead of the cursor to behind it. The scan ends with no sign that anything is wrong.',
    },
    {
      text: 'SCAN has been through the same shrink. Its first page covered a stretch at the left of hash space.',
      setup: [],
      question: 'SCAN goes on from its cursor, 12. What does it miss?',
      choices: ['Nothing', '"a"', '"b"'],
      lines: ['SCAN 12'],
      answer: 'Nothing',
      explanation:
        'In reversed order 1, 9, 5 and 13 are neighbours. Buckets that fold together always are, so no key can ' +
        'jump over the cursor.',
    },
  ],
  takeaway: 'SCAN returns every key that is there from its start to its end. A cursor that simply counts cannot.',
  sources: ['src/structures/cursor.ts', 'src/lab/counting-cursor.ts'],
};
