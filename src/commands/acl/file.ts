import { type Bytes, bytesFromArray, bytesFromText, bytesToArray, keyword } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { OK, type Reply } from '../../protocol/reply.js';
import { isOneWord } from '../../server/acl/invalid-rule.js';
import { User } from '../../server/acl/user.js';
import { Users } from '../../server/acl/users.js';
import type { Client } from '../../server/clients/client.js';
import type { CommandSpec } from '../../server/declarations/command-table.js';
import type { Server } from '../../server/server.js';
import { contentLines, type NamedFile, whyNotText } from '../../server/storage/named-file.js';
import { ADMIN_FLAGS } from '../admin/flags.js';

const NO_FILE =
  'ERR This Redis instance is not configured to use an ACL file. You may want to specify users via the ' +
  'ACL SETUSER command and then issue a CONFIG REWRITE (assuming you have a Redis configuration file set) ' +
  'in order to store users in the Redis configuration.';
const NOTHING_CHANGED = 'WARNING: ACL errors detected, no change to the previously active ACL rules was performed';
const NO_BREAK_SPACE = bytesFromText('\u00a0');

/** The file that `aclfile` names. */
export class AclFile {
  file: NamedFile | undefined = undefined;
}

/** The user that a `user NAME RULE...` line declares, or what is wrong with it. No password is ever quoted. */
export function declaredUser(server: Server, name: Bytes, rules: readonly Bytes[]): User | Bytes {
  if (!isOneWord(name)) return 'Spaces not allowed in ACL usernames';
  try {
    return new User(server).with(rules, (rule, { message }) => {
      const namesCommand = message.startsWith('Unknown command');
      return new ReplyError(namesCommand ? `ERR Error in applying operation '${rule}': ${message}` : `ERR ${message}`);
    });
  } catch (error) {
    if (!(error instanceof ReplyError)) throw error;
    return error.bytes.replace(/^ERR |\.$/g, '');
  }
}

/** The faults are in Redis's words. Unlike in `redis.conf`, a quote is an ordinary character. */
function parse(server: Server, text: Bytes): { users: Map<Bytes, User>; faults: Bytes[] } {
  const users = new Map<Bytes, User>();
  const path = server.config.get('aclfile');
  const notText = whyNotText(text);
  if (notText) return { users, faults: [`${path} ${notText}`] };
  const faults: Bytes[] = [];
  for (const [number, line] of contentLines(text)) {
    const [first, name, ...rules] = line.split(/[ \t]+/);
    const faultsBefore = faults.length;
    if (keyword(first) !== 'user' || name === undefined) {
      faults.push(`${path}:${number} should start with user keyword followed by the username`);
    } else if (users.has(name)) {
      faults.push(`WARNING: Duplicate user '${name}' found on line ${number}`);
    } else {
      const user = declaredUser(server, name, rules);
      if (user instanceof User) users.set(name, user);
      else faults.push(`${path}:${number}: ${user}`);
    }
    // It comes with text copied from a web page, and nobody can see it.
    if (faults.length > faultsBefore && line.includes(NO_BREAK_SPACE)) faults.push('That line has a no-break space');
  }
  return { users, faults };
}

function namedFile(server: Server): NamedFile {
  const { file } = server.use(AclFile);
  if (file === undefined) throw new ReplyError(NO_FILE);
  return file;
}

/** Replaces every user with those of the file, or throws a ReplyError and changes nothing. */
export function loadUsers(server: Server): void {
  const file = namedFile(server);
  let text: Bytes;
  try {
    text = bytesFromArray(file.read());
  } catch (error) {
    const reason = bytesFromText((error as Error).message);
    throw new ReplyError(`ERR Error loading ACLs, opening file '${server.config.get('aclfile')}': ${reason}`);
  }
  const { users, faults } = parse(server, text);
  if (faults.length > 0) throw new ReplyError(`ERR ${[...faults, NOTHING_CHANGED].join('. ')}`);
  server.use(Users).replaceAll(users);
}

function saveUsers({ server }: Client): Reply {
  const file = namedFile(server);
  const failure = (reason: Bytes): ReplyError =>
    new ReplyError(`ERR There was an error trying to save the ACLs: ${reason}`);
  const users = server.use(Users);
  // The format has no quoting, and a line that read back otherwise would stop the next start, or grant other rights.
  for (const [name, user] of users.byName) {
    const readBack = parse(server, `user ${name} ${user.describe()}`).users;
    if (readBack.size !== 1 || readBack.get(name)?.describe() !== user.describe()) {
      throw failure(`the rules of '${name}' cannot be written as a line of the file`);
    }
  }
  try {
    file.write(bytesToArray(`${users.lines.join('\n')}\n`));
  } catch (error) {
    throw failure(bytesFromText((error as Error).message));
  }
  return OK;
}

export const fileCommands: CommandSpec[] = [
  {
    name: 'acl|load',
    usage: '',
    summary: 'Replaces the users with those of the ACL file, unless any line of it is wrong.',
    arity: 2,
    flags: ADMIN_FLAGS,
    differs:
      'If the file has no `default` user, that user keeps the password of `requirepass`, which Redis drops. ' +
      'Only the first mistake in each line is reported.',
    run({ server }) {
      loadUsers(server);
      return OK;
    },
  },
  {
    name: 'acl|save',
    usage: '',
    summary: 'Writes the users to the ACL file.',
    arity: 2,
    flags: ADMIN_FLAGS,
    differs: 'An error says why. A user whose rules would not read back the same is an error.',
    run: saveUsers,
  },
];
