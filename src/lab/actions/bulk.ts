import type { Bytes } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { formatText } from '../../protocol/format.js';
import { commandLabel } from '../labels.js';
import { counted } from '../wording.js';
import { Mistake, type Workbench } from '../workbench.js';
import { type Action, readNumber } from './action.js';

const HIGHEST_NUMBER = 1_000_000;

/** Runs real commands, but keeps none of their steps. */
function runMany(bench: Workbench, first: number, last: number, template: Bytes[]): string {
  const commandFor = (i: number): Bytes[] => template.map((word) => word.replaceAll('$i', String(i)));
  bench.quietly(() => {
    for (let i = first; i <= last; i++) {
      const reply = bench.sendToOwner(commandFor(i));
      if (reply instanceof ReplyError) {
        throw new Mistake(`Stopped at ${commandLabel(commandFor(i))}: ${formatText(reply.bytes)}`);
      }
    }
  });
  const ends = [...new Set([first, last])].map((i) => commandLabel(commandFor(i)));
  return `Ran ${counted(last - first + 1, 'command')}: ${ends.join(' … ')}.`;
}

export const bulkActions: Action[] = [
  {
    name: '.fill',
    usage: 'count [prefix]',
    summary: 'Sets the keys key:1, key:2 and so on, as one step.',
    takes: [1, 2],
    run: (bench, [count, prefix = 'key:']) =>
      runMany(bench, 1, readNumber(count, 1, HIGHEST_NUMBER), ['SET', `${prefix}$i`, '$i']),
  },
  {
    name: '.for',
    usage: 'first last command',
    summary: 'Runs a command for each number, which stands in for $i, as one step.',
    takes: [3, Number.POSITIVE_INFINITY],
    run(bench, [from, to, ...template]) {
      const first = readNumber(from, 0, HIGHEST_NUMBER);
      return runMany(bench, first, readNumber(to, first, HIGHEST_NUMBER), template);
    },
  },
];
