import { showCommand, splitInline } from './inline.js';
import { hideNumbers, mapScalars, type Normaliser, placeholder, sortItems, sortPage, typesOnly } from './normalise.js';
import { type Frame, literal, type Plain, plain } from './resp.js';

const MAIN_CLIENT = 'main';

export type NodeName = 'a' | 'b' | 'c';

/** Something done to a cluster from outside. */
export type ClusterEvent =
  | { readonly kind: 'stop'; readonly node: NodeName }
  | { readonly kind: 'migrate'; readonly key: string; readonly node: NodeName };

export type Action =
  | ClusterEvent
  | { readonly kind: 'command'; readonly argv: readonly string[] }
  | { readonly kind: 'raw'; readonly bytes: string }
  | { readonly kind: 'sleep'; readonly ms: number }
  | { readonly kind: 'disconnect' };

export interface FullStep {
  readonly client: string;
  readonly action: Action;
  /** Applied in turn to each frame that is not an error. The name shows in the transcript. */
  readonly comparisons: readonly { readonly name: string; readonly normalise: Normaliser }[];
  /** The client whose frames the comparisons apply to, when it is not the sender. */
  readonly comparedClient?: string;
  readonly waitFor?: Readonly<Record<string, number>>;
  readonly saveAs?: { readonly name: string; readonly pick: (reply: Plain) => unknown };
}

/** An inline command (`'SET k "a b"'`, or `'other> GET k'` from another client), an argv, or a helper's result. */
export type Step = string | readonly (string | number | bigint)[] | FullStep;

export function expand(step: Step): FullStep {
  if (typeof step === 'string') {
    const [, client = MAIN_CLIENT, line] = /^(?:(\w+)> )?(.*)$/s.exec(step)!;
    return command(client, splitInline(line));
  }
  return 'action' in step ? step : command(MAIN_CLIENT, step.map(String));
}

function command(client: string, argv: string[]): FullStep {
  if (argv.some((argument) => /[^\x00-\xff]/.test(argument))) {
    throw new Error(`An argv has one character for each byte; write text inline: ${argv.join(' ')}`);
  }
  const step: FullStep = { client, action: { kind: 'command', argv }, comparisons: [] };
  return /^(keys|scan)$/i.test(argv[0]) ? unordered(step) : step;
}

export function describeStep({ client, action }: FullStep): string {
  const prefix = client === MAIN_CLIENT ? '' : `${client}> `;
  if (action.kind === 'command') return prefix + showCommand(action.argv);
  if (action.kind === 'raw') return `${prefix}(raw ${literal(action.bytes)})`;
  if (action.kind === 'stop') return `(node ${action.node} stops)`;
  if (action.kind === 'migrate') return `(${action.key} migrates to node ${action.node})`;
  return action.kind === 'sleep' ? `(sleep ${action.ms})` : `${prefix}(disconnect)`;
}

/** Sends a step from a named client. */
export function on(client: string, step: Step): FullStep {
  return { ...expand(step), client };
}

/** Sends bytes as they are. */
export function raw(bytes: string): FullStep {
  return { client: MAIN_CLIENT, action: { kind: 'raw', bytes }, comparisons: [] };
}

/** Lets time pass: exactly `ms` on the engine, at least `ms` on Redis. */
export function sleep(ms: number): FullStep {
  return { client: MAIN_CLIENT, action: { kind: 'sleep', ms }, comparisons: [] };
}

/** Closes a client's connection. Its name opens a new one when next used. */
export function disconnect(client = MAIN_CLIENT): FullStep {
  return { client, action: { kind: 'disconnect' }, comparisons: [] };
}

/** Takes a node of the cluster down, and waits until the others know. */
export function stopNode(node: NodeName): FullStep {
  return { client: MAIN_CLIENT, action: { kind: 'stop', node }, comparisons: [] };
}

/** Moves a key of a migrating slot to the node that imports it. */
export function migrate(key: string, node: NodeName): FullStep {
  return { client: MAIN_CLIENT, action: { kind: 'migrate', key, node }, comparisons: [] };
}

/** Runs a step, then lets time pass until each named client has had that many frames (by default the sender, one). */
export function waitFor(step: Step, counts?: Record<string, number>): FullStep {
  const full = expand(step);
  return { ...full, waitFor: counts ?? { [full.client]: 1 } };
}

/** Keeps the reply, or what `pick` takes from it, for later commands to use as `{{name}}`. Compares types only. */
export function save(name: string, step: Step, pick: (reply: Plain) => unknown = (reply) => reply): FullStep {
  const full = expand(step);
  return { ...(full.comparisons.length > 0 ? full : shape(full)), saveAs: { name, pick } };
}

/** Compares with a function from frame to frame. */
export function compared(step: Step, name: string, normalise: Normaliser): FullStep {
  const full = expand(step);
  return { ...full, comparisons: [...full.comparisons, { name, normalise }] };
}

/** Applies the step's comparisons to what another client receives, such as a monitor. */
export function seenBy(client: string, step: Step): FullStep {
  return { ...expand(step), comparedClient: client };
}

function sorted(step: Step, name: string, size: number): FullStep {
  const full = expand(step);
  const isScan = full.action.kind === 'command' && /scan$/i.test(full.action.argv[0]);
  return compared(full, name, (reply) => (isScan ? sortPage(reply, size) : sortItems(reply, size)));
}

/** Compares the items in any order; for the SCAN family, the items of the page. */
export function unordered(step: Step): FullStep {
  return sorted(step, 'unordered', 1);
}

/** Compares field and value pairs in any order, whether they come flat, nested or as a map. */
export function unorderedPairs(step: Step): FullStep {
  return sorted(step, 'unordered pairs', 2);
}

/** Any number in the reply from `low` to `high` equals any other. The rest is compared exactly. */
export function within(step: Step, low: number, high: number): FullStep {
  return compared(step, `within ${low}..${high}`, (reply) => hideNumbers(reply, low, high));
}

/** Compares structure and wire types only. */
export function shape(step: Step): FullStep {
  return compared(step, 'shape', typesOnly);
}

/** Hides every match of `pattern` in the reply's strings and numbers. */
export function masked(step: Step, pattern: RegExp): FullStep {
  const everywhere = new RegExp(pattern.source, `${pattern.flags.replace('g', '')}g`);
  return compared(step, `masked ${pattern.source}`, (reply) =>
    mapScalars(reply, (text, { type }) => ({ type, text: text.replace(everywhere, '<?>') })),
  );
}

/** Compares what `summarise` returns for the reply, as JSON. */
export function custom(step: Step, summarise: (reply: Plain, frame: Frame) => unknown): FullStep {
  return compared(step, 'custom', (frame) => {
    const summary = summarise(plain(frame), frame);
    return placeholder(JSON.stringify(summary, (_, value) => (typeof value === 'bigint' ? `${value}n` : value)));
  });
}
