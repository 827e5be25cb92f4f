import type { Bytes } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { fitsInHeap, HEAP_FULL } from '../../base/heap.js';
import type { Reply } from '../../protocol/reply.js';
import { type BytesReader, heldSize, RequestParser } from '../../protocol/request-parser.js';
import { Users } from '../acl/users.js';
import { dispatch } from '../dispatch/dispatch.js';
import type { Server } from '../server.js';
import type { Buffers, Client, ClientOutput, Peer } from './client.js';
import { IdleTimeout } from './idle-timeout.js';
import { SessionOutput } from './session-output.js';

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

const UNCHECKED_ARGUMENT_BYTES = 1024 * 1024;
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
  /** Set along with `client`. */
  private readonly output!: SessionOutput;
  private isRunning = false;
  private isFlushPlanned = false;
  private inputHasEnded = false;

  constructor(server: Server, transport: Transport) {
    this.server = server;
    this.transport = transport;
    this.idleTimeout = server.use(IdleTimeout);
    this.parser = new RequestParser(
      { maxBulkLength: () => server.settings['proto-max-bulk-len'], authenticated: () => this.isAuthenticated },
      transport.readBytes,
    );
    const isFromNode = transport.peer?.link !== undefined;
    if (!isFromNode && server.interception?.faults?.refusesConnection()) {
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
    this.client.sendsCopies = true;
    this.output = new SessionOutput(this.client, transport);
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

  /** Runs the commands that the first `length` bytes complete, and writes their replies. It keeps no hold on `chunk`. */
  receive(chunk: Uint8Array, length = chunk.length): void {
    const { client, server } = this;
    if (client === undefined || client.isClosed) return;
    client.inputBytes += length;
    server.stats.inputBytes += length;
    client.reads++;
    server.stats.reads++;
    this.parser.feed(chunk, length);
    this.resume();
    this.parser.releaseChunk();
    const held = this.parser.pendingBytes + (client.transaction?.heldBytes ?? 0);
    if (held === 0 || client.isClosed) return;
    client.lastActiveAt = server.timers.now();
    if (
      held > (this.isAuthenticated ? server.settings['client-query-buffer-limit'] : MAX_UNAUTHENTICATED_INPUT_BYTES)
    ) {
      server.stats.queryBufferDisconnections++;
      this.end();
    } else if (!this.hasRoomForArguments()) {
      client.send(new ReplyError(HEAP_FULL));
      this.closeAfterReplies(client);
    }
  }

  /** The far end has taken everything that was written. */
  drained(): void {
    if (this.client === undefined) return;
    const { isCongested } = this.output;
    this.output.drained();
    if (isCongested) this.resume();
  }

  /** The far end will send no more, but may still read: answer what it has sent, then close. */
  endInput(): void {
    if (this.client) this.server.interception?.scheduler?.flush(this.client);
    this.inputHasEnded = true;
    this.resume();
  }

  /** The far end is gone. */
  end(): void {
    if (this.client === undefined) return;
    this.server.interception?.scheduler?.flush(this.client);
    this.output.isDiscarded = true;
    this.server.disconnect(this.client);
  }

  reply(reply: Reply): void {
    this.output.reply(reply);
    this.planFlush();
  }

  push(message: Reply): void {
    this.output.push(message);
    this.planFlush();
  }

  stream(bytes: Bytes, exempt = false): void {
    if (exempt) this.output.exemptBytes += bytes.length;
    this.output.write(bytes);
    this.planFlush();
  }

  resume(): void {
    const client = this.client;
    if (client === undefined || client.isClosed || this.isRunning) return;
    this.isRunning = true;
    try {
      this.runCommands(client);
      this.output.flush();
    } catch (error) {
      this.server.disconnect(client);
      if (!this.transport.report) throw error;
      this.transport.report(error);
    } finally {
      this.isRunning = false;
    }
    if (this.inputHasEnded && !this.output.isCongested) this.closeAfterReplies(client);
    if (!client.isClosed) this.idleTimeout.watch(client);
  }

  close(): void {
    const client = this.client!;
    const { output } = this;
    this.idleTimeout.clients.delete(client);
    // A client that is killed while it is not reading must not hold its socket open.
    if (!client.closeAfterReply && output.unsentBytes > 0) output.isDiscarded = true;
    output.flush();
    if (output.isDiscarded && this.transport.abort) this.transport.abort();
    else this.transport.close();
  }

  buffers(): Buffers {
    return { input: this.parser.pendingBytes, gathered: this.output.gatheredBytes, unsent: this.output.unsentBytes };
  }

  private get isAuthenticated(): boolean {
    return this.client!.isAuthenticated;
  }

  /** A request of millions of arguments can fill the heap before it is complete. */
  private hasRoomForArguments(): boolean {
    return this.parser.argumentBytes < UNCHECKED_ARGUMENT_BYTES || fitsInHeap(0, 'work');
  }

  /** While the session runs commands, it flushes after the last of them. */
  private planFlush(): void {
    if (this.isRunning || this.isFlushPlanned) return;
    this.isFlushPlanned = true;
    this.server.defer(() => {
      this.isFlushPlanned = false;
      this.output.flush();
    });
  }

  private runCommands(client: Client): void {
    let count = 0;
    for (; !client.isClosed && !client.isWaiting && !this.output.isCongested; count++) {
      const argv = this.nextCommand(client);
      if (argv === undefined) break;
      dispatch(client, argv);
      if (client.transaction) client.transaction.heldBytes += heldSize(argv);
    }
    if (count === 0) return;
    client.pipelines++;
    client.pipelinedCommands += count;
    this.server.stats.pipelines++;
    this.server.stats.pipelinedCommands += count;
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
}
