import { markdownTable } from 'markdown-table';
import { BUNDLED } from '../src/bundled/index.js';
import type { BundledModuleName } from '../src/bundled/names.js';
import { definitionOf } from '../src/modules/define.js';
import { catalogueFor } from '../src/profiles/catalogue.js';
import { type CommandFacts, recordedRedisCommands } from '../test/commands/admin/redis-commands.js';
import { recordedModuleCommands } from '../test/support/recorded-commands.js';
import { profileLines, profilesSection } from './compatibility-profiles.js';

const GROUP_TITLES: Readonly<Record<string, string>> = {
  generic: 'Keys',
  string: 'Strings',
  hash: 'Hashes',
  list: 'Lists',
  set: 'Sets',
  'sorted-set': 'Sorted sets',
  stream: 'Streams',
  bitmap: 'Bitmaps',
  hyperloglog: 'HyperLogLog',
  geo: 'Geo',
  pubsub: 'Pub/sub',
  transactions: 'Transactions',
  scripting: 'Scripts and functions',
  connection: 'Connections',
  server: 'Server',
  cluster: 'Cluster',
};

const LIVE = 'A live Redis 8.8';
const RECORDED = 'Recorded replies of Redis 8.8';

const MODULES: Readonly<Record<BundledModuleName, { title: string; page: string; checkedAgainst: string }>> = {
  json: { title: 'JSON', page: 'data-types.md#json', checkedAgainst: RECORDED },
  bloom: { title: 'Probabilistic types', page: 'data-types.md#probabilistic-types', checkedAgainst: RECORDED },
  'time-series': { title: 'Time series', page: 'data-types.md#time-series', checkedAgainst: RECORDED },
  arrays: { title: 'Arrays', page: 'data-types.md#arrays', checkedAgainst: LIVE },
  'vector-sets': { title: 'Vector sets', page: 'data-types.md#vector-sets', checkedAgainst: LIVE },
};

const ENGINE_WIDE = `- **Order.** Keys are hashed with seeded xxHash32, not SipHash. Where Redis promises no order, ours is another one,
  and it repeats for the same seed. So do random picks.
- **Background work** is limited by a count of steps, not by time, and there is no fast expiry cycle. Expired keys are
  removed and tables rehash by the same rules, but not at the same instants.
- **How far a command advances a rehash** can differ by a step. In the table of keys, EXPIRE, RENAME and COPY take one
  step fewer than in Redis, and SETNX one more. The table of TTLs is advanced by other commands than in Redis. So a resize
  may end a few commands sooner or later, which shows in DEBUG HTSTATS and in which keys a SCAN repeats.
- **No threads or forks.** Lazy freeing runs in slices between commands. A flush without ASYNC makes every client wait,
  where in Redis only its caller does.
- **Memory is modelled** in Redis's bytes, for the data alone. It is not the size of the JavaScript heap.
- **No search and no native modules.** The \`FT.*\` commands are absent. Redis's other modules are [bundled](#bundled-modules).
- [Replication and Sentinel](replication.md#differences-from-redis), [clusters](cluster.md#differences-from-redis),
  [restarts](dumps.md#what-else-changes) and [the append-only file](dumps.md#how-the-log-differs-from-rediss) have
  differences of their own.
- **HELP** subcommands answer with our own text.`;

type Status = 'supported' | 'different' | 'absent';

function differenceOf(name: string): string | undefined {
  return name.endsWith('|help') ? undefined : catalogueFor().commands.named(name)?.spec.differs;
}

function statusOf(name: string): Status {
  if (!catalogueFor().commands.named(name)) return 'absent';
  return differenceOf(name) === undefined ? 'supported' : 'different';
}

function spelt(names: readonly string[]): string {
  return names.map((name) => `\`${name.replace('|', ' ').toUpperCase()}\``).join(', ');
}

/** Commands that differ in the same way share an item. */
function differenceList(names: readonly string[]): string {
  const items = [...new Set(names.map(differenceOf))].map((difference) => {
    const sharing = names.filter((name) => differenceOf(name) === difference);
    return `- ${spelt(sharing)}: ${difference}`;
  });
  return `Different:\n\n${items.join('\n')}`;
}

function section(group: string, title: string, names: readonly string[]): string {
  const [supported, different, absent] = ['supported', 'different', 'absent'].map((status) =>
    names.filter((name) => statusOf(name) === status),
  );
  const parts = [`## ${title}`];
  if (supported.length > 0) parts.push(`Supported: ${spelt(supported)}.`);
  if (different.length > 0) parts.push(differenceList(different));
  if (absent.length > 0) parts.push(`Absent: ${spelt(absent)}.`);
  return [
    ...parts,
    ...profileLines(
      group,
      names.filter((name) => statusOf(name) !== 'absent'),
      spelt,
    ),
  ].join('\n\n');
}

function commandsOf(module: BundledModuleName): string[] {
  const definition = BUNDLED[module] && definitionOf(BUNDLED[module].load());
  return (definition?.commands ?? []).map(({ name }) => name.toLowerCase()).sort();
}

/** `names` are the commands that Redis's modules have. Only those that differ or are absent are named. */
function modulesSection(names: readonly string[]): string {
  const modules = Object.entries(MODULES).map(([name, facts]) => ({
    ...facts,
    name,
    commands: commandsOf(name as BundledModuleName),
  }));
  const table = markdownTable([
    ['Module', 'Name', 'Commands', 'Checked against'],
    ...modules.map(({ title, page, name, commands, checkedAgainst }) => [
      `[${title}](${page})`,
      `\`${name}\``,
      String(commands.length),
      checkedAgainst,
    ]),
  ]);
  const absent = names.filter((name) => statusOf(name) === 'absent');
  const differences = modules.flatMap(({ title, commands }) => {
    const different = commands.filter((name) => statusOf(name) === 'different');
    return different.length === 0 ? [] : [`### ${title}`, differenceList(different)];
  });
  return [
    '## Bundled modules',
    'Of the profiles only `redis-8.8` has these, and they can be [added to any other](profiles.md#bundled-modules). ' +
      (absent.length === 0 ? 'Each has all the commands that it has in Redis.' : `Absent: ${spelt(absent)}.`),
    table,
    'The recordings are a sample of about 49,000 commands, so they check less than fuzzing against a live server does.',
    ...differences,
  ].join('\n\n');
}

/** A container such as OBJECT does nothing itself, so only its subcommands are listed. */
function runnable(commands: readonly CommandFacts[]): CommandFacts[] {
  const containers = new Set(commands.filter(({ name }) => name.includes('|')).map(({ name }) => name.split('|')[0]));
  return commands.filter(({ name, arity }) => !containers.has(name) || arity === -1);
}

export function compatibilityPage(): string {
  const live = runnable(recordedRedisCommands());
  const commands = live.filter(({ group }) => group !== 'array' && group !== 'module');
  const ofModules = [
    ...live.filter((each) => !commands.includes(each)).map(({ name }) => name),
    ...recordedModuleCommands().map(([name]) => name),
  ];
  const all = [...commands.map(({ name }) => name), ...ofModules];
  const total = (status: Status): number => all.filter((name) => statusOf(name) === status).length;
  const groups = new Set([...Object.keys(GROUP_TITLES), ...commands.map(({ group }) => group)]);
  const sections = [...groups].flatMap((group) => {
    const names = commands.filter((command) => command.group === group).map(({ name }) => name);
    return names.length === 0 ? [] : [section(group, GROUP_TITLES[group] ?? group, names)];
  });
  return `# Compatibility with Redis 8.8

<!-- Generated by \`npx tsx scripts/compatibility.ts\`. To change a difference, edit the command's \`differs\` field. -->

Not counting search, Redis 8.8 has ${all.length} commands and subcommands. Of those, ${total('supported')} are supported with no known difference,
${total('different')} differ as stated below, and ${total('absent')} are absent. An absent one gets Redis's error for an unknown command, followed by
a note that this engine does not have it.

## Differences throughout

${ENGINE_WIDE}

${profilesSection()}

${sections.join('\n\n')}

${modulesSection(ofModules)}
`;
}
