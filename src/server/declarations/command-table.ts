import { type Bytes, detach, lowerCase } from '../../base/bytes.js';
import type { Reply } from '../../protocol/reply.js';
import type { Wait } from '../blocking/wait.js';
import type { Client } from '../clients/client.js';
import { CATEGORIES, type Category, type CommandFlag } from './flags.js';
import { type KeyPosition, type KeySpec, placeKeys } from './key-specs.js';

/** Runs a command whose arity has been checked. It fails by throwing a ReplyError. */
export type Handler = (client: Client, argv: Bytes[]) => Reply | Wait;

/** A command's one declaration. Arity errors, ACL, slot routing, COMMAND, HELP and the docs all come from it. */
export interface CommandSpec {
  /** In lower case; a subcommand is `object|encoding`. */
  readonly name: string;
  /** How replies spell its name, if not as `name`. Redis keeps the capitals of the vector sets' commands. */
  readonly shownName?: string;
  /** The arguments, as `key value [NX | XX]`. */
  readonly usage: string;
  readonly summary: string;
  /** The number of arguments, counting the name; negative means at least that many. */
  readonly arity: number;
  /** As COMMAND INFO lists them. */
  readonly flags: readonly CommandFlag[];
  /** The ACL categories that do not follow from the flags. */
  readonly categories?: readonly Category[];
  /** True if no category follows from the flags, as for the commands of Redis's own modules. */
  readonly hasExactCategories?: boolean;
  /** For a module's command: its name, and the ACL categories that are a module's own. */
  readonly module?: { readonly name: string; readonly categories: readonly string[] };
  /** Its hints for cluster clients, where they are not those of Redis 8.8. */
  readonly tips?: readonly string[];
  readonly keys?: readonly KeySpec[];
  /** Replaces `keys` where the keys, or what is done to them, depend on options. */
  readonly findKeys?: (argv: readonly Bytes[]) => KeyPosition[] | undefined;
  /** True for a command that is not flagged `write` but may still change something, so CLIENT PAUSE WRITE holds it. */
  readonly mayWrite?: (client: Client, argv: readonly Bytes[]) => boolean;
  /** True for a call that a cluster treats as a write, though the command is not flagged `write`. */
  readonly declaresWrites?: (client: Client, argv: readonly Bytes[]) => boolean;
  /** True for a call that is refused when memory is full, though the command is not flagged `denyoom`. */
  readonly deniedWhenFull?: (client: Client, argv: readonly Bytes[]) => boolean;
  /** True for a call that a replica refuses while its data is stale, though the command is flagged `stale`. */
  readonly deniedWhenStale?: (client: Client, argv: readonly Bytes[]) => boolean;
  /** How it is known to differ from Redis, for the compatibility page. */
  readonly differs?: string;
  /** For a container that is itself run for a subcommand that it lacks, as in Redis 6. */
  readonly takesAnySubcommand?: boolean;
  /** Absent only for a container such as OBJECT, which does nothing without a subcommand. */
  readonly run?: Handler;
}

export interface CommandFamily {
  /** The group that COMMAND DOCS reports. */
  readonly group: string;
  readonly commands: readonly CommandSpec[];
}

/** A family whose code need not be loaded until one of its commands is wanted. */
export interface LazyFamily {
  /** Matches the lower-case name of each of its top-level commands. It may match other names too. */
  readonly names: RegExp;
  load(): CommandFamily;
}

const CATEGORIES_OF_FLAG: Partial<Record<CommandFlag, readonly Category[]>> = {
  write: ['write'],
  readonly: ['read'],
  admin: ['admin', 'dangerous'],
  pubsub: ['pubsub'],
  fast: ['fast'],
  blocking: ['blocking'],
};

function categoriesOf({ flags, categories = [], hasExactCategories, module }: CommandSpec): Set<string> {
  const all = new Set(categories);
  if (!hasExactCategories) {
    for (const category of flags.flatMap((flag) => CATEGORIES_OF_FLAG[flag] ?? [])) all.add(category);
    // A read-only script is not a read command: it needs no permission of its own beyond scripting.
    if (all.has('scripting')) all.delete('read');
    if (!all.has('fast')) all.add('slow');
  }
  return new Set([...CATEGORIES.filter((name) => all.has(name)), ...(module?.categories ?? [])]);
}

export class Command {
  /** The number under which each engine keeps its statistics. */
  readonly id: number;
  readonly name: string;
  readonly group: string;
  readonly spec: CommandSpec;
  readonly arity: number;
  readonly run: Handler | undefined;
  readonly flags: ReadonlySet<CommandFlag>;
  /** Flagged `fast`, or SET, which is not only because it may free a large value. */
  readonly isQuick: boolean;
  /** Flagged `fast` and `readonly`. */
  readonly isQuickRead: boolean;
  /** Flagged `denyoom`. */
  readonly usesMemory: boolean;
  subcommands: Map<string, Command> | undefined = undefined;
  private knownCategories: ReadonlySet<string> | undefined = undefined;

  constructor(id: number, group: string, spec: CommandSpec) {
    this.id = id;
    this.name = spec.name;
    this.group = group;
    this.spec = spec;
    this.arity = spec.arity;
    this.run = spec.run;
    this.flags = new Set(spec.flags);
    this.isQuick = this.flags.has('fast') || spec.name === 'set';
    this.isQuickRead = this.isQuick && this.flags.has('readonly');
    this.usesMemory = this.flags.has('denyoom');
  }

  get shownName(): string {
    return this.spec.shownName ?? this.name;
  }

  /** In the order of COMMAND INFO. Worked out at first use: most engines never ask. */
  get categories(): ReadonlySet<string> {
    this.knownCategories ??= categoriesOf(this.spec);
    return this.knownCategories;
  }

  accepts(argumentCount: number): boolean {
    return this.arity > 0 ? argumentCount === this.arity : argumentCount >= -this.arity;
  }

  /** Where the keys are, or undefined if the arguments are too malformed to tell. Includes shard channels (`not_key`). */
  keyPositions(argv: readonly Bytes[]): KeyPosition[] | undefined {
    return this.spec.findKeys ? this.spec.findKeys(argv) : placeKeys(this.spec.keys ?? [], argv);
  }

  /** The keys named in `argv`. */
  keysIn(argv: readonly Bytes[]): Bytes[] {
    const positions = this.keyPositions(argv) ?? [];
    return positions.filter(({ flags }) => !flags.includes('not_key')).map(({ index }) => argv[index]);
  }
}

/** One numbering for the process, so that it depends neither on the table nor on which family was loaded first. */
const ids = new Map<string, number>();

function idOf(fullName: string): number {
  if (!ids.has(fullName)) ids.set(fullName, ids.size);
  return ids.get(fullName)!;
}

function topLevelName(fullName: string): string {
  return fullName.split('|', 1)[0];
}

/**
 * Every command, by name. Engines with the same modules share one, unless they rename a command.
 * A lazy family is loaded when one of its names is first looked up, and all of them when the commands are listed.
 */
export class CommandTable {
  /** Every ACL category, in the order of ACL CAT. */
  readonly categories: readonly string[];
  /** Commands of the real server that the engine lacks, where they are not those of Redis 8.8. */
  readonly unbuilt: readonly string[] | undefined;
  private readonly declared: readonly (CommandFamily | LazyFamily)[];
  private readonly loaded = new Map<CommandFamily | LazyFamily, CommandFamily>();
  /** By the name that a client calls. Holds each in both cases, so the usual spellings need no conversion. */
  private readonly byName = new Map<string, Command>();
  /** Commands and subcommands, by the full name that they were declared with. */
  private readonly byOwnName = new Map<string, Command>();
  /** Commands tend to come in runs, so the latest is kept at hand. One with subcommands never is. */
  private lastName: Bytes = '';
  private lastFound: Command | undefined = undefined;
  private listed: readonly Command[] | undefined = undefined;

  /** Of two commands with one name, the later takes the place of the earlier. */
  constructor(
    families: readonly (CommandFamily | LazyFamily)[],
    categories: readonly string[] = CATEGORIES,
    unbuilt?: readonly string[],
  ) {
    this.unbuilt = unbuilt;
    this.declared = families;
    this.categories = categories;
    // A family that is given whole may replace the commands of a lazy one, or add subcommands to them.
    const given = families.flatMap((family) => ('load' in family ? [] : family.commands));
    this.load((family) => !('load' in family) || given.some(({ name }) => family.names.test(topLevelName(name))));
  }

  get families(): CommandFamily[] {
    this.load(() => true);
    return this.declared.map((family) => this.loaded.get(family)!);
  }

  /** Commands and subcommands, in the order of their families. */
  get all(): readonly Command[] {
    this.listed ??= [
      ...new Set(this.families.flatMap(({ commands }) => commands.map(({ name }) => this.byOwnName.get(name)!))),
    ];
    return this.listed;
  }

  /** Those that a client can call. */
  get topLevel(): Command[] {
    const { all } = this;
    const called = new Set(this.byName.values());
    return all.filter((command) => called.has(command));
  }

  /** A table that also has these commands and ACL categories. */
  extended(family: CommandFamily | LazyFamily, categories: readonly string[] = []): CommandTable {
    return new CommandTable(
      [...this.declared, family],
      [...new Set([...this.categories, ...categories])],
      this.unbuilt,
    );
  }

  /** A copy in which clients cannot call these commands and subcommands. ACL rules may still name them. */
  without(fullNames: readonly string[]): CommandTable {
    const table = new CommandTable(this.declared, this.categories, this.unbuilt);
    for (const [name, subcommand] of fullNames.map((fullName) => fullName.split('|'))) {
      const command = table.named(name);
      if (subcommand !== undefined) command?.subcommands?.delete(subcommand);
      else for (const spelling of [name, name.toUpperCase()]) table.byName.delete(spelling);
    }
    return table;
  }

  /** A copy in which clients call `command` by `name`, or cannot call it if that is empty. ACL rules keep its own name. */
  renamed(command: Command, name: Bytes): CommandTable {
    this.load(() => true);
    const byName = new Map([...this.byName].filter(([, other]) => other !== command));
    if (name !== '') byName.set(lowerCase(name), command);
    return Object.assign(new CommandTable([]), this, { byName });
  }

  /** A top-level command, in any letter case. */
  get(name: Bytes): Command | undefined {
    return this.byName.get(name) ?? this.lookUp(this.byName, lowerCase(name));
  }

  /** The command or subcommand that `argv` asks for. */
  find(argv: readonly Bytes[]): Command | undefined {
    return argv[0] === this.lastName ? this.lastFound : this.search(argv);
  }

  private search(argv: readonly Bytes[]): Command | undefined {
    const command = this.get(argv[0]);
    if (command === undefined) return undefined;
    if (command.subcommands === undefined) {
      this.lastName = detach(argv[0]);
      this.lastFound = command;
      return command;
    }
    if (argv.length === 1) return command;
    return command.subcommands.get(lowerCase(argv[1])) ?? (command.spec.takesAnySubcommand ? command : undefined);
  }

  /** By its own full name, such as `object|encoding`, whatever it has been renamed to. */
  named(fullName: Bytes): Command | undefined {
    return this.lookUp(this.byOwnName, lowerCase(fullName));
  }

  /** By the full name under which a client calls it. */
  calledBy(fullName: Bytes): Command | undefined {
    const parts = fullName.split('|', 3);
    const command = this.get(parts[0]);
    if (parts.length === 1) return command;
    return parts.length === 2 ? command?.subcommands?.get(lowerCase(parts[1])) : undefined;
  }

  /** The commands and subcommands that a client can call. */
  get callable(): Command[] {
    const reachable = new Set(this.topLevel.flatMap((command) => [command, ...(command.subcommands?.values() ?? [])]));
    return this.all.filter((command) => reachable.has(command));
  }

  private lookUp(commands: Map<string, Command>, fullName: string): Command | undefined {
    if (!commands.has(fullName) && this.loaded.size < this.declared.length) {
      const name = topLevelName(fullName);
      this.load((family) => 'load' in family && family.names.test(name));
    }
    return commands.get(fullName);
  }

  private load(isWanted: (family: CommandFamily | LazyFamily) => boolean): void {
    this.lastName = '';
    this.lastFound = undefined;
    const added = new Map<string, Command>();
    for (const declared of this.declared.filter((family) => !this.loaded.has(family) && isWanted(family))) {
      const family = 'load' in declared ? declared.load() : declared;
      this.loaded.set(declared, family);
      for (const spec of family.commands) added.set(spec.name, new Command(idOf(spec.name), family.group, spec));
    }
    for (const [name, command] of added) this.byOwnName.set(name, command);
    for (const [name, command] of added) {
      const [containerName, subcommandName] = name.split('|');
      if (subcommandName === undefined) {
        this.byName.set(name, command).set(name.toUpperCase(), command);
        continue;
      }
      const container = this.byOwnName.get(containerName);
      if (!container) throw new Error(`The subcommand ${name} has no container`);
      container.subcommands ??= new Map();
      container.subcommands.set(subcommandName, command);
    }
  }
}
