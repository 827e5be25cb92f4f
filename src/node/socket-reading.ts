import { Socket, type SocketConstructorOpts } from 'node:net';

/** Takes what a socket has received: the first `length` bytes of `chunk`, which are overwritten once it returns. */
export type Receiver = (chunk: Uint8Array, length: number) => void;

/** As much as Node reads at once. */
const READ_BYTES = 64 * 1024;
/** One serves every connection, since each read is dealt with before the next is made. */
let sharedBuffer: Buffer | undefined;

/**
 * Takes over a connection that was accepted paused, and reads it into one buffer again and again. Node would allocate a
 * new one for each read, which takes longer than a command does. Its `onread` option avoids that, but a server cannot
 * give it to the sockets that it accepts. So the handle moves to a new socket, as it does between Node's own processes.
 */
export function withSharedBuffer(accepted: Socket, receive: Receiver): Socket {
  const holder = accepted as Socket & { _handle: object | null };
  const handle = holder._handle;
  // Bun's sockets have no such handle. They give `data` events, as a socket with TLS does.
  if (!handle || !('useUserBuffer' in handle)) return accepted.resume();
  holder._handle = null;
  sharedBuffer ??= Buffer.allocUnsafeSlow(READ_BYTES);
  const callback = (length: number, chunk: Uint8Array): void => receive(chunk, length);
  const options = { handle, allowHalfOpen: true, onread: { buffer: sharedBuffer, callback } };
  // The server counts its connections by the sockets that it made.
  return new Socket(options as unknown as SocketConstructorOpts).on('close', () => accepted.destroy());
}
