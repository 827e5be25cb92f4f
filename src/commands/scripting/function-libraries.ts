import { type Bytes, lowerCase } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { library } from '../../lua/library/arguments.js';
import { loadChunk } from '../../lua/load.js';
import { call, protect } from '../../lua/runtime/calls.js';
import { Table } from '../../lua/runtime/table.js';
import { NO_RESULTS, type Results, type Value } from '../../lua/runtime/values.js';
import type { Server } from '../../server/server.js';
import { apiError } from './error-tables.js';
import { basicRedisLibrary } from './redis-library.js';
import { type Registration, readRegistration } from './register-function.js';
import { describeError, ScriptRunner } from './runner.js';
import { Sandbox, seal } from './sandbox.js';
import { readLibraryShebang } from './shebang.js';

export interface LibraryFunction extends Readonly<Registration> {
  readonly sandbox: Sandbox;
}

export interface FunctionLibrary {
  readonly name: Bytes;
  /** As it was loaded, with its `#!` line. */
  readonly source: Bytes;
  readonly functions: readonly LibraryFunction[];
}

const VALID_NAME = /^\w+$/;
const INVALID_NAME =
  'Library names can only contain letters, numbers, or underscores(_) and must be at least one character long';

/** The libraries of FUNCTION LOAD. Library names are case-sensitive, and function names are not. */
export class FunctionLibraries {
  readonly libraries = new Map<Bytes, FunctionLibrary>();
  private readonly functions = new Map<Bytes, LibraryFunction>();
  private readonly runner: ScriptRunner;
  private sandbox: Sandbox | undefined;

  constructor(server: Server) {
    this.runner = server.use(ScriptRunner);
  }

  find(functionName: Bytes): LibraryFunction | undefined {
    return this.functions.get(functionName) ?? this.functions.get(lowerCase(functionName));
  }

  /** Compiles and installs a library, or throws a ReplyError and changes nothing. */
  load(source: Bytes, mayReplace: boolean): FunctionLibrary {
    const { engine, name, code } = readLibraryShebang(source);
    if (!VALID_NAME.test(name)) throw new ReplyError(`ERR ${INVALID_NAME}`);
    if (lowerCase(engine) !== 'lua') throw new ReplyError(`ERR Engine '${engine}' not found`);
    const old = this.libraries.get(name);
    if (old !== undefined && !mayReplace) throw new ReplyError(`ERR Library '${name}' already exists`);
    const functions = this.register(code);
    if (functions.length === 0) throw new ReplyError('ERR No functions registered');
    const replaced = new Set(old?.functions);
    for (const candidate of functions) {
      const holder = this.find(candidate.name);
      if (holder && !replaced.has(holder)) throw new ReplyError(`ERR Function ${candidate.name} already exists`);
    }
    const loaded = { name, source, functions };
    this.install(loaded);
    return loaded;
  }

  /** Puts in a library that `load` once returned, in place of any of the same name. */
  install(loaded: FunctionLibrary): void {
    this.delete(loaded.name);
    this.libraries.set(loaded.name, loaded);
    for (const member of loaded.functions)
      if (!this.find(member.name)) this.functions.set(lowerCase(member.name), member);
  }

  delete(name: Bytes): boolean {
    for (const member of this.libraries.get(name)?.functions ?? []) this.functions.delete(lowerCase(member.name));
    return this.libraries.delete(name);
  }

  flush(): void {
    this.libraries.clear();
    this.functions.clear();
    this.sandbox = undefined;
  }

  /** Runs a library's top level, which sees no global but a small `redis` table. Its functions later see them all. */
  private register(code: Bytes): LibraryFunction[] {
    this.sandbox ??= new Sandbox(this.runner, 'functions');
    const { sandbox } = this;
    const functions = new Map<Bytes, LibraryFunction>();
    let isLoading = true;
    const registerFunction = (args: Value[]): Results => {
      if (!isLoading) throw apiError('redis.register_function can only be called on FUNCTION LOAD command');
      const registration = readRegistration(args);
      if (!VALID_NAME.test(registration.name)) throw apiError(INVALID_NAME);
      if (functions.has(registration.name)) throw apiError('Function already exists in the library');
      functions.set(registration.name, { ...registration, sandbox });
      return NO_RESULTS;
    };
    this.runner.limited(sandbox, () => {
      const redis = seal(library({ register_function: registerFunction }, basicRedisLibrary()));
      const globals = new Table();
      globals.readonly = true;
      globals.metatable = Table.of({ __index: seal(Table.of({ redis })) });
      const chunk = loadChunk(code, '@user_function', globals);
      if (typeof chunk === 'string') throw new ReplyError(`ERR Error compiling function: ${chunk}`);
      protect(
        () => call(chunk, []),
        (error) => {
          throw new ReplyError(`ERR Error registering functions: ${describeError(error)}`);
        },
      );
      globals.metatable.set('__index', sandbox.globals);
    });
    isLoading = false;
    return [...functions.values()];
  }
}
