import { type Bytes, beforeNul, keyword } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import type { Dialect } from '../../keyspace/dialect.js';
import { splitArguments } from '../../protocol/inline.js';
import type { Command } from '../declarations/command-table.js';
import type { Server } from '../server.js';
import { type Denial, nearerMiss } from './denial.js';
import { InvalidRule } from './invalid-rule.js';
import { Passwords } from './passwords.js';
import { Selector } from './selector.js';

/** A selector may be spread over several arguments: `(+get` and `~a)` are one rule. */
function withSelectorsJoined(words: readonly Bytes[], { reopensSelectors }: Dialect): Bytes[] {
  const rules: Bytes[] = [];
  for (let start = 0, end = 0; start < words.length; start = ++end) {
    for (; words[start].startsWith('(') && end < words.length && !words[end].endsWith(')'); end++) {
      if (reopensSelectors && words[end].startsWith('(')) start = end;
    }
    if (end === words.length) {
      throw new ReplyError(`ERR Unmatched parenthesis in acl selector starting at '${beforeNul(words[start])}'.`);
    }
    rules.push(words.slice(start, end + 1).join(' '));
  }
  return rules;
}

/** A user's rules. They never change: ACL SETUSER makes a new `User`, so that a bad rule leaves the old one whole. */
export class User {
  isEnabled = false;
  /** Undefined until a rule says, which comes to the same as true. */
  sanitizesPayloads: boolean | undefined = undefined;
  passwords = new Passwords();
  /** The rules outside any parentheses, then those of each pair. */
  selectors: Selector[];
  private readonly server: Server;

  constructor(server: Server) {
    this.server = server;
    this.selectors = [Selector.blank(server)];
  }

  /** `complain` words the error for a rule that is wrong. */
  with(words: readonly Bytes[], complain = (rule: Bytes, fault: InvalidRule) => fault.replyFor(rule)): User {
    const user = new User(this.server);
    user.isEnabled = this.isEnabled;
    user.sanitizesPayloads = this.sanitizesPayloads;
    user.passwords = this.passwords.copy();
    user.selectors = this.selectors.with(0, this.selectors[0].copy());
    for (const rule of withSelectorsJoined(words, this.server.keyspace.dialect)) {
      try {
        user.apply(rule);
      } catch (error) {
        throw error instanceof InvalidRule ? complain(rule, error) : error;
      }
    }
    return user;
  }

  get flags(): string[] {
    const sanitizes =
      this.sanitizesPayloads ?? (this.server.keyspace.dialect.omitsDefaultSanitizing ? undefined : true);
    return [
      this.isEnabled ? 'on' : 'off',
      ...(this.passwords.acceptsAny ? ['nopass'] : []),
      ...(sanitizes === undefined ? [] : [sanitizes ? 'sanitize-payload' : 'skip-sanitize-payload']),
    ];
  }

  findDenial(command: Command, argv: readonly Bytes[], database: number): Denial | undefined {
    let nearest: Denial | undefined;
    for (const selector of this.selectors) {
      const denial = selector.findDenial(command, argv, database);
      if (denial === undefined) return undefined;
      nearest = nearest ? nearerMiss(nearest, denial) : denial;
    }
    return nearest;
  }

  allowsChannel(name: Bytes, isPattern: boolean): boolean {
    return this.selectors.some(({ channels }) => channels.allows(name, isPattern));
  }

  get hasChannels(): boolean {
    return this.selectors.some(({ channels }) => channels.allowsAll || channels.patterns.size > 0);
  }

  /** As rules that would build it again. */
  describe(): Bytes {
    const hashes = Array.from(this.passwords.hashes, (hash) => `#${hash}`);
    const [root, ...others] = this.selectors.map((selector) => selector.describe());
    return [...this.flags, ...hashes, root, ...others.map((rules) => `(${rules})`)].join(' ');
  }

  private apply(rule: Bytes): void {
    const word = keyword(rule);
    if (word === 'on' || word === 'off') this.isEnabled = word === 'on';
    else if (word === 'nopass') this.passwords.startFrom('all');
    else if (word === 'resetpass') this.passwords.startFrom('none');
    else if (word === 'sanitize-payload') this.sanitizesPayloads = true;
    else if (word === 'skip-sanitize-payload') this.sanitizesPayloads = false;
    else if (word === 'clearselectors') this.selectors.length = 1;
    else if (word === 'reset') Object.assign(this, new User(this.server), { sanitizesPayloads: true });
    else if (/^[><#!]/.test(rule)) this.passwords.apply(rule);
    else if (rule.startsWith('(')) this.addSelector(rule.slice(1, -1));
    else if (rule !== '') this.selectors[0].apply(rule);
  }

  private addSelector(rules: Bytes): void {
    const selector = Selector.blank(this.server);
    // As in Redis, unbalanced quotes leave a selector that allows nothing.
    for (const rule of splitArguments(beforeNul(rules)) ?? []) selector.apply(rule);
    this.selectors.push(selector);
  }
}
