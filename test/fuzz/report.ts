import { needsQuotes, showCommand } from '../support/inline.js';
import { type Frame, literal, show } from '../support/resp.js';
import type { Difference } from './differences.js';
import { BASE_CONFIG, type EngineRun, WATCH_EVENTS, WATCHER } from './engine-run.js';
import { INSPECTOR } from './inspection.js';
import type { Command, Sequence } from './sequences.js';

const LONGEST_REPLY = 600;

function stepSource({ client, argv }: Command): string {
  if (!argv.some(needsQuotes)) return literal((client === 'main' ? '' : `${client}> `) + argv.join(' '));
  const array = `[${argv.map(literal).join(', ')}]`;
  return client === 'main' ? array : `on('${client}', ${array})`;
}

/** The commands that lead to a failure, as a conformance scenario. */
export function scenarioSource({ protocol, config }: Sequence, run: EngineRun, difference?: Difference): string {
  const commands: Command[] = run.sent.filter(
    ({ client, argv }, index) =>
      client !== INSPECTOR ||
      index === (difference?.cause ?? run.sent.length - 1) ||
      (difference?.client === INSPECTOR && argv[0] === 'SELECT' && index < difference.cause),
  );
  if (difference?.client === WATCHER) commands.unshift({ client: WATCHER, argv: WATCH_EVENTS });
  const steps = commands.map((command) => `  ${stepSource(command)},\n`).join('');
  const options = JSON.stringify({ config: { ...BASE_CONFIG, ...config } });
  return `scenario('found in RESP${protocol}', [\n${steps}], ${options});`;
}

export function describeDifference(run: EngineRun, { client, cause, ours, theirs }: Difference): string {
  const shown = (frame?: Frame): string => (frame ? show(frame).slice(0, LONGEST_REPLY) : '(nothing)');
  const when = run.sent[cause] ? `After ${showCommand(run.sent[cause].argv).slice(0, LONGEST_REPLY)}` : 'In the end';
  return `${when}, ${client} got\n  from the engine: ${shown(ours)}\n  from Redis:      ${shown(theirs)}`;
}
