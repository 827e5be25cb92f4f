import { createEngine, type Engine, serverOf } from '../api/engine.js';

/** Where a client believes its server is. The defaults are `localhost` and 6379. */
export interface Address {
  host?: string;
  port?: number;
  /** A Unix socket. */
  path?: string;
}

const LOCAL_HOSTS = new Set(['', 'localhost', '127.0.0.1', '::1']);

const engines = new Map<string, Engine>();

function nameOf({ host, port, path }: Address): string {
  const name = host?.toLowerCase() ?? '';
  return path || `${LOCAL_HOSTS.has(name) ? 'localhost' : name}:${port || 6379}`;
}

/** The engine behind every client of this address that was given no `engine`. Made on first use, and after a close. */
export function sharedEngine(address: Address = {}): Engine {
  const engine = engines.get(nameOf(address));
  return engine && !serverOf(engine).isClosed ? engine : shareEngine(createEngine(), address);
}

/** Puts `engine` at an address, for clients that connect from now on, and returns it. */
export function shareEngine(engine: Engine, address: Address = {}): Engine {
  serverOf(engine);
  engines.set(nameOf(address), engine);
  return engine;
}

/** Closes every shared engine and its clients, so that the next client finds an empty one. */
export function closeSharedEngines(): void {
  for (const engine of engines.values()) engine.close();
  engines.clear();
}
