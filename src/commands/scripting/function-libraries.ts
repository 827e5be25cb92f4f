import { type Bytes, lowerCase } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { Chunk } from '../../lua/chunk.js';
import { library } from '../../lua/library/arguments.js';
import { allowSteps, budget, LimitError } from '../../lua/runtime/budget.js';
import { call, protect } from '../../lua/runtime/calls.js';
import { Table } from '../../lua/runtime/table.js';
import { type Closure, NO_RESULTS, type Results, type Value } from '../../lua/runtime/values.js';
import type { Server } from '../../server/server.js';
import { apiError } from './error-tables.js';
import { flagsKnownTo } from './key-locking.js';
import { basicRedisLibrary } from './redis-library.js';
import { type Registration, readRegistration } from './register-function.js';
import { describeError, ScriptRunner } from './runner.js';
import { Sandbox, seal } from './sandbox.js';
import { readLibraryShebang } from './shebang.js';

export interface LibraryFunction extends Readonly<Registration> {
  readonly chunk: Chunk;
  readonly sandbox: Sandbox;
}

export interface FunctionLibrary {
  readonly name: Bytes;
  /** As it was loaded, with its `#!` line. */
  readonly source: Bytes;
  readonly functions: readonly LibraryFunction[];
}

export const RESTORE_POLICIES = ['append', 'replace', 'flush'] as const;

export type RestorePolicy = (typeof RESTORE_POLICIES)[number];

const VALID_NAME = /^\w+$/;
const INVALID_NAME =
  'Library names can only contain letters, numbers, or underscores(_) and must be at least one character long';

/** Redis gives a library 500 ms to load, a tenth of the time after which it calls a script busy. */
const SHARE_OF_STEPS_TO_LOAD = 1 / 10;

/** Runs a library's own statements, and gives the error if they fail. */
function runTopLevel(main: Closure): Bytes | undefined {
  allowSteps(budget.limits.steps * SHARE_OF_STEPS_TO_LOAD);
  try {
    return protect<Bytes | undefined>(() => void call(main, []), describeError);
  } catch (error) {
    if (error instanceof LimitError && error.limit === 'steps') return 'ERR FUNCTION LOAD timeout';
    throw error;
  }
}

/** The libraries of FUNCTION LOAD. Library names are case-sensitive, and function names are not. */
export class FunctionLibraries {
  readonly libraries = new Map<Bytes, FunctionLibrary>();
  private readonly functions = new Map<Bytes, LibraryFunction>();
  private readonly server: Server;
  private readonly runner: ScriptRunner;
  private sandbox: Sandbox | undefined;

  constructor(server: Server) {
    this.server = server;
    this.runner = server.use(ScriptRunner);
  }

  get sources(): Bytes[] {
    return Array.from(this.libraries.values(), ({ source }) => source);
  }

  find(functionName: Bytes): LibraryFunction | undefined {
    return this.functions.get(functionName) ?? this.functions.get(lowerCase(functionName));
  }

  /** Compiles and installs a library, or throws a ReplyError and changes nothing. */
  load(source: Bytes, mayReplace: boolean, mostTokens?: number): FunctionLibrary {
    const { engine, name, code } = readLibraryShebang(source);
    if (!VALID_NAME.test(name)) throw new ReplyError(`ERR ${INVALID_NAME}`);
    if (lowerCase(engine) !== 'lua') throw new ReplyError(`ERR Engine '${engine}' not found`);
    const old = this.libraries.get(name);
    if (old !== undefined && !mayReplace) throw new ReplyError(`ERR Library '${name}' already exists`);
    const functions = this.register(new Chunk(code, '@user_function'), mostTokens);
    if (functions.length === 0) throw new ReplyError('ERR No functions registered');
    const loaded = { name, source, functions };
    this.checkFunctionNames([loaded]);
    this.install(loaded);
    return loaded;
  }

  /** Compiles the libraries of a dump, apart from those that are loaded, or throws a ReplyError. */
  compile(sources: readonly Bytes[]): FunctionLibrary[] {
    const apart = new FunctionLibraries(this.server);
    // A dump must open whatever the limit of the server that wrote it. The limit on memory still holds.
    return sources.map((source) => apart.load(source, false, Infinity));
  }

  /** Installs all that `compile` returned, or throws a ReplyError and changes nothing. */
  restore(compiled: readonly FunctionLibrary[], policy: RestorePolicy): void {
    if (policy === 'flush') this.flush();
    const taken = policy === 'append' && compiled.find(({ name }) => this.libraries.has(name));
    if (taken) throw new ReplyError(`ERR Library ${taken.name} already exists`);
    this.checkFunctionNames(compiled);
    // A function may have moved from one library to another, so all the old ones go first.
    for (const { name } of compiled) this.delete(name);
    for (const loaded of compiled) this.install(loaded);
  }

  /** Puts in a library that `load` once returned, in place of any of the same name. */
  install(loaded: FunctionLibrary): void {
    this.delete(loaded.name);
    this.libraries.set(loaded.name, loaded);
    for (const member of loaded.functions)
      if (!this.find(member.name)) this.functions.set(lowerCase(member.name), member);
  }

  delete(name: Bytes): boolean {
    for (const member of this.libraries.get(name)?.functions ?? []) {
      this.functions.delete(lowerCase(member.name));
      this.runner.release(member.chunk);
    }
    return this.libraries.delete(name);
  }

  flush(): void {
    for (const name of this.libraries.keys()) this.delete(name);
    this.sandbox = undefined;
  }

  /** A function's name must be free, or held by a library that is about to be replaced. */
  private checkFunctionNames(incoming: readonly FunctionLibrary[]): void {
    const replaced = new Set(incoming.flatMap(({ name }) => this.libraries.get(name)?.functions ?? []));
    for (const { name } of incoming.flatMap(({ functions }) => functions)) {
      const holder = this.find(name);
      if (holder && !replaced.has(holder)) throw new ReplyError(`ERR Function ${name} already exists`);
    }
  }

  /** Runs a library's top level, which sees no global but a small `redis` table. Its functions later see them all. */
  private register(chunk: Chunk, mostTokens: number | undefined): LibraryFunction[] {
    this.sandbox ??= new Sandbox(this.runner, 'functions');
    const { sandbox } = this;
    const functions = new Map<Bytes, LibraryFunction>();
    let isLoading = true;
    const registerFunction = (args: Value[]): Results => {
      if (!isLoading) throw apiError('redis.register_function can only be called on FUNCTION LOAD command');
      const registration = readRegistration(args, flagsKnownTo(this.server));
      if (!VALID_NAME.test(registration.name)) throw apiError(INVALID_NAME);
      if (functions.has(registration.name)) throw apiError('Function already exists in the library');
      functions.set(registration.name, { ...registration, chunk, sandbox });
      return NO_RESULTS;
    };
    this.runner.compiling(sandbox, chunk, () => {
      const redis = library({ register_function: registerFunction }, basicRedisLibrary(this.runner));
      const visible = Table.of({ redis });
      this.runner.dialect.adaptGlobals?.(visible, 'loading');
      seal(redis);
      const globals = new Table();
      globals.readonly = true;
      globals.metatable = Table.of({ __index: seal(visible) });
      const main = chunk.load(globals, mostTokens);
      if (typeof main === 'string') throw new ReplyError(`ERR Error compiling function: ${main}`);
      const problem = runTopLevel(main);
      if (problem !== undefined) throw new ReplyError(`ERR Error registering functions: ${problem}`);
      globals.metatable.set('__index', sandbox.globals);
    });
    isLoading = false;
    return [...functions.values()];
  }
}
