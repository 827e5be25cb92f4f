import { type Bytes, keyword } from '../base/bytes.js';
import { ReplyError } from '../base/errors.js';
import { portOf } from '../cluster/addresses.js';
import { type Member, memberOf } from '../cluster/member.js';
import { routedNames } from '../cluster/routing.js';
import type { Reply } from '../protocol/reply.js';
import type { Client } from '../server/clients/client.js';
import { checkReachable, connectionError, Interception, refusedConnectionError } from '../server/interception.js';
import { isExec } from '../server/transactions/transaction.js';
import { Watches } from '../server/transactions/watches.js';
import { undeclaredTargets } from './cluster-targets.js';
import { Connection } from './connection.js';

/** Nodes that disagree about a slot can send a client round in a circle. */
const MOST_REDIRECTIONS = 16;
const FOR_ONE_NODE = /^(?:[ps]?subscribe|monitor|client\|tracking)$/;
/** What these set up is wanted on every node. */
const GREETINGS = new Set(['auth', 'hello', 'client|setname']);

/** These must run on the node that has the client's watches, since no other knows of them. */
const WITH_THE_WATCHES = new Set(['watch', 'unwatch', 'multi']);

/** A typed client's link to a whole cluster. Like `redis-cli -c`, it stays with a node until it is sent to another. */
export class ClusterConnection extends Connection {
  /** The client on the current node. */
  declare client: Client;
  private readonly members: readonly Member[];
  /** Kept open, so that a WATCH outlasts a command on another node. */
  private readonly clients = new Map<Member, Client>();
  private greetings: Bytes[][] = [];
  /** How many of `greetings` each client has been sent. */
  private readonly greeted = new WeakMap<Client, number>();
  /** The client on the node where keys are watched. */
  private watcher: Client | undefined = undefined;
  private isClosed = false;

  constructor(members: readonly Member[]) {
    const first = anyThatIsUp(members);
    super(first.server);
    this.members = members;
    this.clients.set(first, this.client);
  }

  override run(argv: Bytes[]): Reply {
    return this.follow(argv, (request) => super.run(request)) as Reply;
  }

  override runOrWait(argv: Bytes[], isAwaited?: boolean): Reply | Promise<Reply> {
    return this.follow(argv, (request) => super.runOrWait(request, isAwaited));
  }

  /** A node that goes down, or turns into a replica, takes only its own connection with it. */
  override close(): void {
    if (this.isClosed) return;
    if (this.client.isClosed) super.close();
    for (const [member, client] of this.clients) {
      if (client.isClosed && (member.isDown || member.master)) this.clients.delete(member);
    }
    const clients = [...this.clients.values()];
    this.isClosed = clients.some((client) => client.isClosed);
    if (!this.isClosed) return;
    super.close();
    for (const client of clients) client.server.disconnect(client);
  }

  private follow(argv: Bytes[], send: (argv: Bytes[]) => Reply | Promise<Reply>): Reply | Promise<Reply> {
    const name = this.checkRoutable(argv);
    // A command with no key, such as FUNCTION LOAD, is meant for a master.
    const isDemoted = memberOf(this.client.server)!.master !== undefined && !this.client.transaction;
    if ((this.client.isClosed || isDemoted) && !this.isClosed) this.switchTo(anyThatIsUp(this.members));
    if (WITH_THE_WATCHES.has(name) && !this.client.transaction) this.returnToWatches(name);
    this.goToUndeclaredTarget(argv);
    const attempt = (redirections: number): Reply | Promise<Reply> => {
      const isDoomed = this.client.transaction?.hasRefusal;
      const conclude = (reply: Reply): Reply | Promise<Reply> => {
        if (this.client === this.watcher && !this.client.isClosed && !isWatching(this.client)) this.watcher = undefined;
        if (reply instanceof ReplyError) {
          return !isDoomed && redirections < MOST_REDIRECTIONS && this.obey(reply) ? attempt(redirections + 1) : reply;
        }
        if (GREETINGS.has(name) && !this.client.transaction) this.greeted.set(this.client, this.greetings.push(argv));
        if (name === 'watch') this.watcher = this.client;
        if (name === 'reset') this.resetAll();
        return reply;
      };
      const outcome = send(argv);
      return outcome instanceof Promise ? outcome.then(conclude) : conclude(outcome);
    };
    return attempt(0);
  }

  /** Returns the command's name. */
  private checkRoutable(argv: Bytes[]): string {
    const command = this.client.server.commands.find(argv);
    if (command === undefined) return '';
    const isAboutAllKeys = command.categories.has('keyspace') && !command.spec.keys && !command.name.includes('|');
    if (!isAboutAllKeys && !FOR_ONE_NODE.test(command.name)) return command.name;
    const name = command.name.replace('|', ' ').toUpperCase();
    throw new Error(`${name} concerns one node: send it with connect() of one of cluster.nodes`);
  }

  private goToUndeclaredTarget(argv: Bytes[]): void {
    const here = memberOf(this.client.server)!;
    const command = here.server.commands.find(argv);
    const [target, another] = command && !this.isClosed ? undeclaredTargets(here, command, argv) : [];
    if (target === undefined) return;
    if (another === undefined && (target === here || this.moveTo(target, false))) return;
    throw new ReplyError("CROSSSLOT Keys in request don't hash to the same slot");
  }

  /** Goes where a MOVED or ASK says. */
  private obey(error: ReplyError): boolean {
    if (error.code !== 'MOVED' && error.code !== 'ASK') return false;
    const target = this.members.find((member) => error.bytes.endsWith(`:${portOf(member)}`));
    const { lastCommand } = this.client;
    if (target === undefined || isExec(lastCommand)) return false;
    if (this.client === this.watcher && lastCommand?.name === 'watch') return false;
    return this.moveTo(target, error.code === 'ASK');
  }

  /** A transaction goes along, unless it already has or watches a key here. */
  private moveTo(target: Member, isAsked: boolean): boolean {
    const { transaction, server } = this.client;
    const queue = transaction?.queue ?? [];
    const isTied = queue.some(
      ({ command, argv }) =>
        routedNames(command, argv).length > 0 || undeclaredTargets(memberOf(server)!, command, argv).length > 0,
    );
    if (isTied || (transaction && this.client === this.watcher)) return false;
    const previous = this.client;
    this.switchTo(target);
    previous.transaction = undefined;
    if (isAsked) super.run(['asking']);
    if (transaction) for (const argv of [['multi'], ...queue.map((queued) => queued.argv)]) super.run(argv);
    return true;
  }

  private returnToWatches(name: string): void {
    const { watcher } = this;
    if (watcher === undefined || this.isClosed) return;
    if (!watcher.isClosed) {
      this.switchTo(memberOf(watcher.server)!);
      return;
    }
    this.watcher = undefined;
    if (name !== 'unwatch') throw connectionError('ECONNRESET', 'The node of the watched keys went down');
  }

  private switchTo(member: Member): void {
    const { server } = member;
    checkReachable(server);
    if (!this.clients.has(member)) {
      if (server.used(Interception)?.faults?.refusesConnection()) throw refusedConnectionError();
      this.clients.set(member, server.connect(this));
    }
    const previous = this.client;
    this.client = this.clients.get(member)!;
    let login: Reply | undefined;
    for (const argv of this.greetings.slice(this.greeted.get(this.client) ?? 0)) {
      const reply = super.run(argv);
      if (isLogin(argv)) login = reply;
    }
    // Going on would run the command with another user's rights.
    if (login instanceof ReplyError) {
      this.client = previous;
      throw new ReplyError(login.bytes);
    }
    this.greeted.set(this.client, this.greetings.length);
  }

  private resetAll(): void {
    this.greetings = [];
    this.watcher = undefined;
    for (const client of this.clients.values()) {
      client.reset();
      this.greeted.delete(client);
    }
  }
}

/** AUTH, or HELLO with its AUTH option. */
function isLogin(argv: readonly Bytes[]): boolean {
  const words = argv.map(keyword);
  return words[0] === 'auth' || (words[0] === 'hello' && words.includes('auth'));
}

function isWatching(client: Client): boolean {
  const watches = client.server.used(Watches);
  return watches !== undefined && (watches.byClient.has(client) || watches.isSpoiled(client));
}

function anyThatIsUp(members: readonly Member[]): Member {
  const running = members.filter(({ isDown }) => !isDown);
  const member = running.find((each) => each.slots.counts.has(each)) ?? running[0] ?? members[0];
  checkReachable(member.server);
  return member;
}
