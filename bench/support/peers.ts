import RedisMock from 'ioredis-mock';
import { createInMemoryClient } from 'js-redis-server';

export type Command = [name: string, ...inputs: (string | number)[]];

export interface Peer {
  name: string;
  send(command: Command): Promise<unknown>;
}

let lastPort = 0;

/** Both JavaScript fakes, empty, each by its quickest way in. */
export async function startPeers(): Promise<Peer[]> {
  const mock = new RedisMock({ port: ++lastPort });
  const server = await createInMemoryClient();
  return [
    { name: 'ioredis-mock', send: ([name, ...inputs]) => mock[name.toLowerCase()](...inputs) },
    { name: 'js-redis-server', send: (command) => server.command(...command.map(String)) },
  ];
}

/** Writes `size` elements in a few large commands, since a peer may copy the whole value for each command. */
export async function fill(
  send: (command: Command) => unknown,
  start: Command,
  size: number,
  element: (i: number) => (string | number)[],
): Promise<void> {
  const BATCH = 20_000;
  for (let from = 0; from < size; from += BATCH) {
    const elements = Array.from({ length: Math.min(BATCH, size - from) }, (_, i) => element(from + i));
    await send([...start, ...elements.flat()]);
  }
}
