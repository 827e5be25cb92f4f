/**
 * MIGRATE sends keys to another server with RESTORE, and deletes those that it accepts.
 *
 * Redis stands still until the target has answered. JavaScript cannot wait for a socket that way, so here the client
 * waits as in a blocking command, and other clients' writes are held back meanwhile. A transaction or a script cannot
 * wait, so there the target must be a node of the same cluster, which can be called directly.
 */
import { type Bytes, beforeNul, bytesToText, keyword } from '../../base/bytes.js';
import { ReplyError, syntaxError } from '../../base/errors.js';
import { memberAt } from '../../cluster/addresses.js';
import { exchangeNow } from '../../cluster/direct-exchange.js';
import { memberOf } from '../../cluster/member.js';
import { writeValue } from '../../persistence/values.js';
import { OK, type Reply, status } from '../../protocol/reply.js';
import { Blocking } from '../../server/blocking/blocking.js';
import { Wait } from '../../server/blocking/wait.js';
import type { Client } from '../../server/clients/client.js';
import { Pause } from '../../server/clients/pause.js';
import { Command, type CommandSpec } from '../../server/declarations/command-table.js';
import { type KeyPosition, keyAt, keysAfter } from '../../server/declarations/key-specs.js';
import { type Answers, Exchanges } from '../../server/network/exchanges.js';
import type { HostAndPort } from '../../server/network/outlet.js';
import { readInteger } from '../arguments.js';
import { writePayload } from './payloads.js';

const FIRST_OPTION = 6;
const DEFAULT_TIMEOUT = 1000;
const OPERAND_COUNTS = new Map(Object.entries({ auth: 1, auth2: 2 }));
const CANNOT_WAIT = 'ERR MIGRATE cannot wait for a target outside its own cluster inside a transaction or a script';
const ONE_KEY = keyAt(3, 'RW access delete');

interface MigrateOptions {
  keys: Bytes[];
  login?: Bytes[];
  isCopy?: true;
  mayReplace?: true;
}

function readOptions(argv: Bytes[]): MigrateOptions {
  const options: MigrateOptions = { keys: [argv[3]] };
  for (let i = FIRST_OPTION; i < argv.length; i++) {
    const word = keyword(argv[i]);
    const operands = OPERAND_COUNTS.get(word);
    if (word === 'copy') {
      options.isCopy = true;
    } else if (word === 'replace') {
      options.mayReplace = true;
    } else if (operands && i + operands < argv.length) {
      options.login = ['AUTH', ...argv.slice(i + 1, i + 1 + operands)];
      i += operands;
    } else if (word !== 'keys') {
      throw syntaxError();
    } else if (argv[3] === '') {
      return { ...options, keys: argv.slice(i + 1) };
    } else {
      throw new ReplyError('ERR When using MIGRATE KEYS option, the key argument must be set to the empty string');
    }
  }
  return options;
}

/** A password may be the word KEYS. */
function findKeys(argv: readonly Bytes[]): KeyPosition[] | undefined {
  const { flags } = ONE_KEY;
  for (let i = FIRST_OPTION; i < argv.length - 1; i += 1 + (OPERAND_COUNTS.get(keyword(argv[i])) ?? 0)) {
    if (keyword(argv[i]) !== 'keys') continue;
    return argv[3] === '' ? argv.slice(i + 1).map((_, n) => ({ index: i + 1 + n, flags })) : undefined;
  }
  return [{ index: 3, flags }];
}

/** One RESTORE for each key that exists. */
function restoresFor({ db, server }: Client, { keys, mayReplace }: MigrateOptions): Bytes[][] {
  const name = server.settings['cluster-enabled'] ? 'RESTORE-ASKING' : 'RESTORE';
  return keys.flatMap((key) => {
    const value = db.read(key);
    if (value === undefined) return [];
    const deadline = db.deadlineOf(key);
    const left = deadline === undefined ? 0n : BigInt(deadline) - BigInt(db.keyspace.now);
    const ttl = deadline !== undefined && left < 1n ? 1n : left;
    const payload = writePayload(server, (output) => writeValue(output, value, db.keyspace));
    return [[name, key, String(ttl), payload, ...(mayReplace ? ['REPLACE'] : [])]];
  });
}

function errorIn({ lines, failure }: Answers): ReplyError | undefined {
  const refusal = lines.find((line) => line.startsWith('-'));
  if (refusal) return new ReplyError(`ERR Target instance replied with error: ${refusal.slice(1)}`);
  return failure && new ReplyError(`IOERR error or timeout ${failure} to target instance`);
}

/** The keys that the target has taken. `preamble` is what was sent before `restores`. */
function movedKeys({ lines }: Answers, preamble: Bytes[][], restores: Bytes[][]): Bytes[] {
  const isAccepted = (index: number): boolean => lines[index]?.startsWith('+');
  const isInPlace = preamble.every((_, i) => isAccepted(i));
  return restores.filter((_, i) => isInPlace && isAccepted(preamble.length + i)).map(([, key]) => key);
}

function deleteKeys(db: Client['db'], keys: Bytes[]): Reply {
  const deleted = keys.filter((key) => db.delete(key));
  if (deleted.length > 0) db.effects?.instead(['DEL', ...deleted]);
  return OK;
}

function migrateNow(
  { server, db }: Client,
  address: HostAndPort,
  preamble: Bytes[][],
  restores: Bytes[][],
  isCopy = false,
): Reply {
  const sender = memberOf(server);
  const target = sender && memberAt(sender, address);
  if (target === undefined) throw new ReplyError(CANNOT_WAIT);
  const answers = exchangeNow(sender!, target, [...preamble, ...restores]);
  if (!isCopy) deleteKeys(db, movedKeys(answers, preamble, restores));
  return errorIn(answers) ?? OK;
}

/** As the end of the client's command, so that replicas get one DEL and the client's WAIT covers it. */
function deleteMoved(client: Client, db: Client['db'], argv: Bytes[], keys: Bytes[]): void {
  const { server } = client;
  const run = (): Reply => deleteKeys(db, keys);
  server.currentClient = client;
  if (server.effects) server.effects.record(client, new Command(-1, 'generic', { ...migrateCommand, run }), argv);
  else run();
  server.currentClient = undefined;
}

function migrate(client: Client, argv: Bytes[]): Reply | Wait {
  const { server, db } = client;
  const options = readOptions(argv);
  const [timeout, targetDb] = [readInteger(argv[5]), readInteger(argv[4])];
  const restores = restoresFor(client, options);
  if (restores.length === 0) return status('NOKEY');
  if (client.replicationRole) throw new ReplyError('ERR Command is not valid when client is a replica.');

  const address = { host: bytesToText(beforeNul(argv[1])), port: Number.parseInt(argv[2], 10) || 0 };
  const [login, select] = [options.login ? [options.login] : [], ['SELECT', String(targetDb)]];
  if (!client.mayBlock) return migrateNow(client, address, [...login, select], restores, options.isCopy);

  const exchange = server.use(Exchanges).with(address);
  const preamble = exchange.db === targetDb ? login : [...login, select];
  const wait = {
    keys: [],
    until: Number.POSITIVE_INFINITY,
    timedOut: errorIn({ lines: [], failure: 'reading' }) as Reply,
  };
  const waiting = new Wait(wait);
  const { restarts } = server;
  const { isReplica } = server.keyspace;
  const releaseWrites = Pause.holdWrites(server);

  const conclude = (answers: Answers): void => {
    const error = errorIn(answers);
    exchange.db = error ? undefined : targetDb;
    // After a restart or a forced failover, the keys here are no longer those that were sent.
    const isSameData = server.restarts === restarts && server.keyspace.isReplica === isReplica;
    if (!options.isCopy && isSameData) deleteMoved(client, db, argv, movedKeys(answers, preamble, restores));
    wait.timedOut = OK;
    if (client.blocked?.wait === waiting) server.use(Blocking).interrupt(client, error);
    releaseWrites();
  };
  exchange.send([...preamble, ...restores], timeout > 0 ? timeout : DEFAULT_TIMEOUT, (answers) => {
    if (!server.isClosed) server.atomically(() => conclude(answers));
  });
  return waiting;
}

export const migrateCommand: CommandSpec = {
  name: 'migrate',
  usage:
    'host port (key | "") database timeout [COPY] [REPLACE] [AUTH password | AUTH2 username password] [KEYS key [key ...]]',
  summary: 'Moves keys to another server.',
  arity: -6,
  flags: ['write'],
  categories: ['keyspace', 'dangerous'],
  keys: [ONE_KEY, keysAfter('KEYS', -2, 'RW access delete incomplete', -1)],
  findKeys,
  differs:
    'An engine that is not being served reaches only the nodes of its own cluster or replica set, and gives IOERR for ' +
    'any other address. Inside a transaction or a script, a target outside its own cluster is an error. While it waits, reads are still served.',
  run: migrate,
};
