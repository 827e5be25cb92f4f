// The file's own path escapes any alias that points 'ioredis' at this module.
import { Redis as RealRedis } from 'ioredis/built/index.js';
import { type Redis as AttachedRedis, adaptIoredis, type RedisConstructor } from './ioredis-adapter.js';
import { unsupported } from './unsupported.js';

export * from 'ioredis/built/index.js';
export { fakeTimerOptions } from './fake-timers.js';
export type { RedisOptions } from './ioredis-adapter.js';
export { type Address, closeSharedEngines, sharedEngine, shareEngine } from './shared-engines.js';

/** ioredis's client, talking to an engine in this process. No host is ever dialled or looked up. */
export const Redis: RedisConstructor = adaptIoredis(RealRedis);
export type Redis = AttachedRedis;
export default Redis;

export const Cluster = unsupported('Cluster');

// ioredis hangs its exports on the class, where the subclass would inherit the ones that dial.
for (const [name, value] of Object.entries({ Redis, default: Redis, Cluster })) {
  Object.defineProperty(Redis, name, { value, enumerable: true, configurable: true });
}
