import type { Bytes } from '../../base/bytes.js';
import { formatDouble } from '../../base/doubles.js';
import { ReplyError } from '../../base/errors.js';
import { library } from '../../lua/library/arguments.js';
import { allocated, spend } from '../../lua/runtime/budget.js';
import { toBytes, toNumber, truncate } from '../../lua/runtime/numbers.js';
import { LuaError } from '../../lua/runtime/stack.js';
import { Table } from '../../lua/runtime/table.js';
import { type NativeBody, NO_RESULTS, type Results, type Value } from '../../lua/runtime/values.js';
import { Users } from '../../server/acl/users.js';
import { apiError, errorTable } from './error-tables.js';
import { replyToLua } from './reply-to-lua.js';
import type { ScriptRunner } from './runner.js';
import type { ScriptRun } from './script-run.js';
import { sha1Hex } from './sha1.js';

const STEPS_PER_COMMAND = 200;
const STEPS_PER_ERROR_REPLY = 2000;
const STEPS_PER_HASHED_BYTE = 1;
const LOG_LEVELS = { LOG_DEBUG: 0, LOG_VERBOSE: 1, LOG_NOTICE: 2, LOG_WARNING: 3 };
const REPLICATION_MODES = { REPL_NONE: 0, REPL_AOF: 1, REPL_SLAVE: 2, REPL_REPLICA: 2, REPL_ALL: 3 };
const AUDIENCES_BY_MODE = [[], ['log'], ['replicas'], ['replicas', 'log']] as const;

function toArgument(value: Value): Bytes | undefined {
  if (typeof value !== 'number') return typeof value === 'string' ? allocated(value) : undefined;
  if (Number.isSafeInteger(value)) return String(value);
  return Number.isNaN(value) ? '-nan' : formatDouble(value);
}

/** Turns `args`, in place, into the command that they spell, or says what is wrong with them. */
function toArgv(args: Value[]): Bytes[] | string {
  if (args.length === 0) return 'Please specify at least one argument for this redis lib call';
  for (let i = 0; i < args.length; i++) {
    args[i] = toArgument(args[i]);
    if (args[i] === undefined) return 'Lua redis lib command arguments must be strings or integers';
  }
  return args as Bytes[];
}

function callCommand(run: ScriptRun, args: Value[], raises: boolean): Value {
  spend(STEPS_PER_COMMAND);
  const argv = toArgv(args);
  const reply = typeof argv === 'string' ? undefined : run.call(argv);
  if (reply !== undefined && !(reply instanceof ReplyError)) return replyToLua(reply, run.client.protocol);
  spend(STEPS_PER_ERROR_REPLY);
  const error = reply === undefined ? errorTable(`ERR ${argv}`) : replyToLua(reply, run.client.protocol);
  if (raises) throw new LuaError(error);
  return error;
}

function mayRun(run: ScriptRun, args: Value[]): boolean {
  spend(STEPS_PER_COMMAND);
  const argv = toArgv(args);
  if (typeof argv === 'string') throw apiError(argv);
  const command = run.client.server.commands.find(argv);
  if (command === undefined) throw apiError('Invalid command passed to redis.acl_check_cmd()');
  if (!command.accepts(argv.length) && !run.client.server.keyspace.dialect.lua?.checksAnyArity)
    throw apiError('Wrong number of args for redis.acl_check_cmd()');
  return run.client.server.used(Users)?.findDenial(run.client, command, argv) === undefined;
}

function soleInteger(args: Value[], functionName: string): number {
  if (args.length !== 1) throw apiError(`redis.${functionName}() requires one argument.`);
  return truncate(toNumber(args[0]) ?? 0);
}

function replyHelper(build: (text: Bytes) => Table): NativeBody {
  return (args) =>
    args.length === 1 && typeof args[0] === 'string'
      ? build(allocated(args[0]))
      : errorTable('ERR wrong number or type of arguments');
}

function log(runner: ScriptRunner, args: Value[]): Results {
  if (args.length < 2) throw apiError('redis.log() requires two arguments or more.');
  const level = toNumber(args[0]);
  if (level === undefined) throw apiError('First argument must be a number (log level).');
  if (!Object.values(LOG_LEVELS).includes(truncate(level))) throw apiError('Invalid log level.');
  runner.log(truncate(level), args.slice(1));
  return NO_RESULTS;
}

/** The part of the `redis` table that is there even while a library loads. */
export function basicRedisLibrary(runner: ScriptRunner): Table {
  const REDIS_VERSION = runner.server.catalogue.release.redisVersion;
  const versionNumber = REDIS_VERSION.split('.').reduce((number, part) => number * 256 + Number(part), 0);
  return library({ log: (args) => log(runner, args), ...LOG_LEVELS, REDIS_VERSION_NUM: versionNumber, REDIS_VERSION });
}

/** The `redis` table. */
export function redisLibrary(runner: ScriptRunner, kind: 'scripts' | 'functions'): Table {
  const members: Record<string, NativeBody | Value> = {
    call: (args) => callCommand(runner.current!, args, true),
    pcall: (args) => callCommand(runner.current!, args, false),
    setresp(args) {
      const version = soleInteger(args, 'setresp');
      if (version !== 2 && version !== 3) throw apiError('RESP version must be 2 or 3.');
      runner.current!.client.protocol = version;
      return NO_RESULTS;
    },
    sha1hex(args) {
      if (args.length !== 1) throw apiError('wrong number of arguments');
      const text = toBytes(args[0]) ?? '';
      spend(STEPS_PER_COMMAND + text.length * STEPS_PER_HASHED_BYTE);
      return sha1Hex(text);
    },
    error_reply: replyHelper((text) => errorTable(text.replace(/^-/, ''))),
    status_reply: replyHelper((text) => Table.of({ ok: text })),
    set_repl(args) {
      const audiences = AUDIENCES_BY_MODE[soleInteger(args, 'set_repl')];
      if (!audiences) throw apiError('Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.');
      runner.current!.client.server.effects?.chooseAudiences(audiences);
      return NO_RESULTS;
    },
    ...REPLICATION_MODES,
    acl_check_cmd: (args) => mayRun(runner.current!, args),
  };
  const table = library(members, basicRedisLibrary(runner));
  // Outside a debugging session, these answer the same in Redis.
  if (kind === 'scripts')
    library({ breakpoint: () => false, debug: () => NO_RESULTS, replicate_commands: () => true }, table);
  return table;
}
