import { expectTypeOf } from 'vitest';
import { createEngine, type Message, type PatternMessage } from '../../src/index.js';

const redis = createEngine().connect();

expectTypeOf(redis.subscribe('c').take()).toEqualTypeOf<Message[]>();
expectTypeOf(redis.binary.psubscribe(['a*']).take()).toEqualTypeOf<PatternMessage<Uint8Array>[]>();
expectTypeOf(redis.invalidations().take()).toEqualTypeOf<(string[] | null)[]>();
expectTypeOf(redis.multi().publish('c', 1).pubsubNumsub('c').exec()).toEqualTypeOf<
  [number, Record<string, number>] | null
>();
expectTypeOf(redis.multi()).not.toHaveProperty('subscribe');
