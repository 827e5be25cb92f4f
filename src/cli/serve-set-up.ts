import { resolve } from 'node:path';
import type { Cluster } from '../api/cluster.js';
import { createEngine, type Engine } from '../api/engine.js';
import { createCluster, createReplicaSet } from '../api/groups.js';
import type { ReplicaSet } from '../api/replica-set.js';
import { type Bytes, bytesToText } from '../base/bytes.js';
import { ReplyError } from '../base/errors.js';
import { AclFile, declaredUser, loadUsers } from '../commands/acl/file.js';
import { clearLeftovers, fileAt } from '../node/named-files.js';
import { User } from '../server/acl/user.js';
import { Users } from '../server/acl/users.js';
import { commandNamed } from '../server/acl/vocabulary.js';
import {
  EMPTY,
  NO,
  type Refusals,
  refusalOf,
  SERVE_ONLY,
  UNSUPPORTED,
  WITHOUT_SAVE,
} from '../server/config/refusals.js';
import type { Server } from '../server/server.js';
import { type Directive, faultAt, valuesOf } from './directives.js';
import type { ServerChoice } from './options.js';
import { Parameters } from './parameters.js';

export interface ServeOptions extends ServerChoice {
  seed?: number;
  cluster?: number;
  replicas?: number;
  sentinels?: number;
  sentinelPort?: number;
  sentinelName?: string;
  downAfter?: number;
  control?: boolean;
  upstashPort?: number;
  upstashToken?: string;
}

/** A client must not make a server write over a `dump.rdb` that it never loaded. */
const NO_RDB_FILE = 'no RDB file is named; start keyspace serve with --dir or --dbfilename';
const ASKS_FOR_SAVES: Refusals = {
  appendonly: [NO, 'no folder is named for the append-only file; start keyspace serve with --dir'],
  save: [EMPTY, NO_RDB_FILE],
  'shutdown-on-sigint': [WITHOUT_SAVE, NO_RDB_FILE],
  'shutdown-on-sigterm': [WITHOUT_SAVE, NO_RDB_FILE],
};

/** A supervisor shows itself by a variable. Without one Redis tells nobody either, so there is nothing to refuse. */
function supervisorRefusals(): Refusals {
  const { NOTIFY_SOCKET, UPSTART_JOB } = process.env;
  const harmless = [
    'no',
    !NOTIFY_SOCKET && 'systemd',
    !UPSTART_JOB && 'upstart',
    !NOTIFY_SOCKET && !UPSTART_JOB && 'auto',
  ];
  const accepted = new RegExp(`^(?:${harmless.filter(Boolean).join('|')})$`);
  return { supervised: [accepted, 'the supervisor would wait for ever to hear that the server is ready'] };
}

/** What the file and the flags of `keyspace serve` ask for. */
export class SetUp {
  /** Whether there is an RDB file to load and to save to. Asking for saves names the default one. */
  readonly namesRdbFile: boolean;
  readonly options: ServeOptions;
  private readonly parameters: Parameters;
  private readonly users: Directive[];
  private readonly renames: Directive[];

  constructor(directives: readonly Directive[], options: ServeOptions) {
    this.options = options;
    this.users = directives.filter(({ name }) => name === 'user');
    this.renames = directives.filter(({ name }) => name === 'rename-command');
    const parameters = new Parameters(
      directives.filter(({ name }) => name !== 'user' && name !== 'rename-command'),
      options,
    );
    this.parameters = parameters;
    parameters.refuse({ ...UNSUPPORTED, ...supervisorRefusals() });
    const asksForSaves = Object.keys(ASKS_FOR_SAVES).some((name) =>
      refusalOf(ASKS_FOR_SAVES, name, this.setting(name)),
    );
    this.namesRdbFile = asksForSaves || parameters.has('dir') || parameters.has('dbfilename');
    if (this.namesRdbFile && options.cluster !== undefined) {
      throw new Error('dir, dbfilename, appendonly and saving cannot be used with --cluster, which keeps no files');
    }
    this.checkReplicaSet();
    if ((options.upstashPort === undefined) !== (options.upstashToken === undefined)) {
      throw new Error('--upstash-port and --upstash-token go together');
    }
    if (this.users.length > 0 && this.setting('aclfile') !== '') {
      throw faultAt(this.users[0], 'give users either in aclfile or as user directives, not both');
    }
  }

  setting(name: string): string {
    return bytesToText(this.parameters.config.get(name)!);
  }

  create(): Engine | Cluster | ReplicaSet {
    const { seed, cluster: masters, replicas, sentinels, sentinelName: name, downAfter } = this.options;
    const config = this.parameters.toOptions((name) => !(name in SERVE_ONLY));
    const shared = { ...this.parameters.server, seed, config };
    if (this.isReplicaSet) return createReplicaSet({ ...shared, replicas, sentinels, name, downAfter });
    return masters === undefined ? createEngine(shared) : createCluster({ ...shared, masters, replicas });
  }

  private get isReplicaSet(): boolean {
    const { replicas, sentinels, cluster } = this.options;
    return cluster === undefined && (replicas ?? sentinels) !== undefined;
  }

  private checkReplicaSet(): void {
    const { sentinels, sentinelPort, sentinelName, downAfter, cluster, upstashPort } = this.options;
    if (!sentinels && (sentinelPort ?? sentinelName ?? downAfter) !== undefined) {
      throw new Error('--sentinel-port, --sentinel-name and --down-after need --sentinels');
    }
    if (cluster !== undefined && sentinels !== undefined) throw new Error('--sentinels cannot be used with --cluster');
    if (!this.isReplicaSet) return;
    if (this.namesRdbFile)
      throw new Error('dir, dbfilename, appendonly and saving cannot be used with a replica set, which keeps no files');
    if (upstashPort !== undefined) throw new Error('--upstash-port cannot be used with a replica set');
  }

  /** Gives a new engine what `createEngine` does not take. */
  finish(server: Server): void {
    const { config } = server;
    const ofProcess = this.parameters.toOptions((name) => name in SERVE_ONLY);
    for (const [name, value] of Object.entries(ofProcess)) config.configure(name, value);
    config.refusals = this.namesRdbFile ? UNSUPPORTED : { ...UNSUPPORTED, ...ASKS_FOR_SAVES };
    for (const directive of this.renames) rename(server, directive);
    if (this.users.length > 0) declareUsers(server, this.users);
    if (this.setting('aclfile') !== '') openAclFile(server, resolve(this.setting('aclfile')));

    const { requirepass } = server.settings;
    if (requirepass === '') return;
    const { passwords } = server.use(Users).defaultUser;
    if (passwords.acceptsAny || !passwords.accepts(requirepass)) {
      server.log.emit('warning', 'As in Redis, the rules given for the default user take the place of requirepass');
    }
  }
}

function rename(server: Server, directive: Directive): void {
  const [from, to] = valuesOf(directive, 2);
  const command = server.commands.get(from);
  if (command === undefined) {
    // A deployment's file often takes away commands that the engine lacks anyway.
    const known = from.includes('|') ? undefined : commandNamed(server.commands, from);
    if (known && !known.command) return;
    throw faultAt(directive, `rename-command: there is no command '${bytesToText(from)}'`);
  }
  // The new name is not quoted, since it is often meant to be a secret.
  if ((server.commands.get(to) ?? command) !== command) {
    throw faultAt(directive, `rename-command: the new name for '${bytesToText(from)}' is that of another command`);
  }
  server.commands = server.commands.renamed(command, to);
}

function declareUsers(server: Server, directives: readonly Directive[]): void {
  const users = new Map<Bytes, User>();
  for (const directive of directives) {
    const [name, ...rules] = directive.values;
    if (name === undefined) throw faultAt(directive, 'user needs a name');
    const user = users.has(name) ? 'it is declared twice' : declaredUser(server, name, rules);
    // A name with a space in it is most likely a whole line in quotes, with its password.
    if (!(user instanceof User)) throw faultAt(directive, bytesToText(`user '${name.split(/\s/)[0]}': ${user}`));
    users.set(name, user);
  }
  server.use(Users).replaceAll(users);
}

function openAclFile(server: Server, path: string): void {
  server.use(AclFile).file = fileAt(path);
  clearLeftovers(path);
  try {
    loadUsers(server);
  } catch (error) {
    throw error instanceof ReplyError ? new Error(error.message.replace(/^ERR | WARNING: ACL errors.*/g, '')) : error;
  }
}
