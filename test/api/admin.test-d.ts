import { expectTypeOf } from 'vitest';
import { createEngine } from '../../src/index.js';

const redis = createEngine().connect();

expectTypeOf(redis.binary.configGet('*')).toEqualTypeOf<Record<string, string>>();
expectTypeOf(redis.configSet({ hz: 20, appendonly: false, maxmemory: '1mb' })).toEqualTypeOf<'OK'>();
expectTypeOf(redis.info('stats')).toEqualTypeOf<Record<string, string>>();
expectTypeOf(redis.memoryUsage('k')).toEqualTypeOf<number | null>();
expectTypeOf(redis.memoryStats()['db.0']?.['overhead.hashtable.main']).toEqualTypeOf<number | undefined>();
expectTypeOf(redis.wait(0, 0)).toEqualTypeOf<Promise<number>>();
expectTypeOf(redis.binary.slowlogGet()[0].args).toEqualTypeOf<Uint8Array[]>();
expectTypeOf(redis.binary.monitor().take()[0].args).toEqualTypeOf<Uint8Array[]>();
expectTypeOf(redis.binary.commandGetkeys('get', 'k')).toEqualTypeOf<Uint8Array[]>();
expectTypeOf(redis.commandInfo('get')[0]?.arity).toEqualTypeOf<number | undefined>();
expectTypeOf(redis.clientInfo().resp).toEqualTypeOf<2 | 3>();
expectTypeOf(redis.clientUnblock(1)).toEqualTypeOf<0 | 1>();
expectTypeOf(redis.multi().clientGetname().wait(1, 0).debugDigest().exec()).toEqualTypeOf<
  [string | null, number, string] | null
>();
expectTypeOf(redis.multi()).not.toHaveProperty('monitor');

// @ts-expect-error Redis takes one filter at a time.
redis.clientList({ type: 'normal', id: 1 });
// @ts-expect-error There is no such mode.
redis.clientPause(1, 'read');
