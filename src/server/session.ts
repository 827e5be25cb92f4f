import type { Bytes } from '../base/bytes.js';
import { ReplyError } from '../base/errors.js';
import { encodeReply } from '../protocol/encode.js';
import type { Reply } from '../protocol/reply.js';
import { type BytesReader, heldSize, RequestParser } from '../protocol/request-parser.js';
import { Users } from './acl/users.js';
import type { Client, ClientOutput, Peer } from './client.js';
import { dispatch } from './dispatch.js';
import { IdleTimeout } from './idle-timeout.js';
import type { Server } from './server.js';
import type { OutputLimit } from './settings.js';

/** What carries a session's bytes. Its methods may be called in the middle of a command, so must not run one. */
export interface Transport {
  write(bytes: Bytes): void;
  /** Ends the connection after what was written. Called once, whichever side ended it. */
  close(): void;
  /** Called in place of `close` when what was written need not arrive. */
  abort?(): void;
  /** Called in place of `close` when a fault turns the connection away. */
  refuse?(): void;
  /** Bytes written that the far end has not taken. A transport that has this calls `drained` when none are left. */
  unsentBytes?(): number;
  /** Takes an exception that is a bug in the engine. Without this, it is thrown to the session's caller. */
  report?(error: unknown): void;
  readonly peer?: Peer;
  /** True if the far end is another machine, which `protected-mode` may refuse. */
  readonly isRemote?: boolean;
  readonly readBytes?: BytesReader;
}

/** A long pipeline's replies are written whenever this many bytes have gathered. */
const BATCH_BYTES = 64 * 1024;
/** With this much unsent, a client's further commands wait until it reads. */
const CONGESTED_BYTES = 1024 * 1024;
/** Redis's fixed reply buffer, which its output limits leave out. */
const UNCOUNTED_OUTPUT_BYTES = 16 * 1024;
const MAX_UNAUTHENTICATED_INPUT_BYTES = 1024 * 1024;
/** A web page can make a browser post to a local port. These words give it away before the body is run as commands. */
const HTTP_WORD = /^(?:post|host:)$/i;
const PROTECTED_MODE =
  'DENIED Redis is running in protected mode because protected mode is enabled and no password is set for the ' +
  'default user. To accept connections from other machines, set requirepass, or set protected-mode to no.';

/** One RESP connection, over a socket or anything else that carries bytes. */
export class Session implements ClientOutput {
  /** Undefined if the connection was refused. */
  readonly client: Client | undefined;
  private readonly server: Server;
  private readonly transport: Transport;
  private readonly idleTimeout: IdleTimeout;
  private readonly parser: RequestParser;
  private output: Bytes = '';
  private overSoftLimitSince: number | undefined = undefined;
  /** The size of the commands queued since MULTI, which count as input still held. */
  private transactionBytes = 0;
  private isRunning = false;
  private isCongested = false;
  private inputHasEnded = false;
  private discardsOutput = false;

  constructor(server: Server, transport: Transport) {
    this.server = server;
    this.transport = transport;
    this.idleTimeout = server.use(IdleTimeout);
    this.parser = new RequestParser(
      { maxBulkLength: () => server.settings['proto-max-bulk-len'], authenticated: () => this.isAuthenticated },
      transport.readBytes,
    );
    if (server.interception?.faults?.refusesConnection()) {
      if (transport.refuse) transport.refuse();
      else transport.close();
      return;
    }
    if (server.clients.size >= server.settings.maxclients) {
      server.stats.connectionsRejected++;
      transport.write('-ERR max number of clients reached\r\n');
      transport.close();
      return;
    }
    this.client = server.connect(this, transport.peer);
    this.idleTimeout.clients.add(this.client);
    this.idleTimeout.watch(this.client);
    if (
      transport.isRemote &&
      server.settings['protected-mode'] &&
      (server.used(Users)?.defaultUser.passwords.acceptsAny ?? true)
    ) {
      server.stats.connectionsRejected++;
      this.client.send(new ReplyError(PROTECTED_MODE));
      this.closeAfterReplies(this.client);
    }
  }

  /** Runs the commands that `chunk` completes, and writes their replies before it returns. */
  receive(chunk: Uint8Array): void {
    const { client, server } = this;
    if (client === undefined || client.isClosed) return;
    client.inputBytes += chunk.length;
    server.stats.inputBytes += chunk.length;
    this.parser.feed(chunk);
    this.resume();
    const held = this.parser.pendingBytes + this.transactionBytes;
    if (held === 0 || client.isClosed) return;
    client.lastActiveAt = server.timers.now();
    if (
      held > (this.isAuthenticated ? server.settings['client-query-buffer-limit'] : MAX_UNAUTHENTICATED_INPUT_BYTES)
    ) {
      server.stats.queryBufferDisconnections++;
      this.end();
    }
  }

  /** The far end has taken everything that was written. */
  drained(): void {
    this.overSoftLimitSince = undefined;
    if (!this.isCongested) return;
    this.isCongested = false;
    this.resume();
  }

  /** The far end will send no more, but may still read: answer what it has sent, then close. */
  endInput(): void {
    this.inputHasEnded = true;
    this.resume();
  }

  /** The far end is gone. */
  end(): void {
    this.discardsOutput = true;
    if (this.client) this.server.disconnect(this.client);
  }

  reply(reply: Reply): void {
    if (this.discardsOutput) return;
    const isFirst = this.output === '';
    this.output += encodeReply(reply, this.client!.protocol);
    if (isFirst && !this.isRunning) this.server.defer(() => this.flush());
  }

  push(message: Reply): void {
    this.reply(message);
    // One script or EXEC can publish more than any limit allows.
    if (this.output.length >= BATCH_BYTES) this.flush();
  }

  resume(): void {
    const client = this.client;
    if (client === undefined || client.isClosed || this.isRunning) return;
    this.isRunning = true;
    try {
      this.runCommands(client);
      this.flush();
    } catch (error) {
      this.server.disconnect(client);
      if (!this.transport.report) throw error;
      this.transport.report(error);
    } finally {
      this.isRunning = false;
    }
    if (this.inputHasEnded && !this.isCongested) this.closeAfterReplies(client);
    if (!client.isClosed) this.idleTimeout.watch(client);
  }

  close(): void {
    const client = this.client!;
    this.idleTimeout.clients.delete(client);
    // A client that is killed while it is not reading must not hold its socket open.
    if (!client.closeAfterReply && this.unsentBytes > 0) this.discardsOutput = true;
    this.flush();
    if (this.discardsOutput && this.transport.abort) this.transport.abort();
    else this.transport.close();
  }

  private get isAuthenticated(): boolean {
    return this.client!.isAuthenticated;
  }

  private get unsentBytes(): number {
    return this.transport.unsentBytes?.() ?? 0;
  }

  private get outputLimit(): OutputLimit {
    return this.server.settings['client-output-buffer-limit'][this.client!.subscriptionCount > 0 ? 'pubsub' : 'normal'];
  }

  private runCommands(client: Client): void {
    while (!client.isClosed && !client.isWaiting && !this.isCongested) {
      const argv = this.nextCommand(client);
      if (argv === undefined) return;
      dispatch(client, argv);
      this.transactionBytes = client.transaction ? this.transactionBytes + heldSize(argv) : 0;
      if (this.output.length >= BATCH_BYTES) this.flush();
    }
  }

  private nextCommand(client: Client): Bytes[] | undefined {
    try {
      const argv = this.parser.next();
      if (argv === undefined || argv[0].length < 4 || !HTTP_WORD.test(argv[0])) return argv;
      this.end();
    } catch (error) {
      if (!(error instanceof ReplyError)) throw error;
      this.server.stats.countError(error);
      client.send(error);
      this.closeAfterReplies(client);
    }
    return undefined;
  }

  private closeAfterReplies(client: Client): void {
    client.closeAfterReply = true;
    this.server.disconnect(client);
  }

  private flush(): void {
    const { output, server } = this;
    this.output = '';
    if (output === '' || this.discardsOutput) return;
    const limit = this.outputLimit;
    const isLimited = limit.hardBytes > 0 || limit.softBytes > 0;
    if (isLimited && this.breaks(limit, this.unsentBytes + output.length - UNCOUNTED_OUTPUT_BYTES)) {
      server.stats.outputBufferDisconnections++;
      this.end();
      return;
    }
    this.client!.outputBytes += output.length;
    server.stats.outputBytes += output.length;
    this.transport.write(output);
    // Input is still read meanwhile, since some clients send a whole pipeline before they read any of its replies.
    if (!isLimited && this.unsentBytes > CONGESTED_BYTES) this.isCongested = true;
  }

  private breaks({ hardBytes, softBytes, softSeconds }: OutputLimit, bytes: number): boolean {
    if (hardBytes > 0 && bytes >= hardBytes) return true;
    if (softBytes === 0 || bytes < softBytes) {
      this.overSoftLimitSince = undefined;
      return false;
    }
    const now = this.server.keyspace.now;
    this.overSoftLimitSince ??= now;
    return now - this.overSoftLimitSince > softSeconds * 1000;
  }
}
