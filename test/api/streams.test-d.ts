import { expectTypeOf, test } from 'vitest';
import type {
  AutoClaimPage,
  ClaimedEntry,
  FullStreamInfo,
  PendingEntry,
  PendingSummary,
  RedeliveredEntry,
  StreamBatch,
  StreamEntry,
  StreamInfo,
} from '../../src/api/commands/stream-replies.js';
import type { Client } from '../../src/index.js';

declare const redis: Client;
declare const anyId: string;

type Batches<E = StreamEntry> = StreamBatch<string, E>[] | null;

test('options decide the type of the result', () => {
  expectTypeOf(redis.xadd('s', '*', { f: 1 }, { maxlen: 5 })).toEqualTypeOf<string>();
  expectTypeOf(redis.xadd('s', '*', { f: 1 }, { nomkstream: true })).toEqualTypeOf<string | null>();
  expectTypeOf(redis.xread({ s: 0 }, { count: 1 })).toEqualTypeOf<Batches>();
  expectTypeOf(redis.xread({ s: '$' }, { block: 0 })).toEqualTypeOf<Promise<Batches>>();
  expectTypeOf(redis.xreadgroup('g', 'c', { s: '>' })).toEqualTypeOf<Batches>();
  expectTypeOf(redis.xreadgroup('g', 'c', { s: anyId })).toEqualTypeOf<Batches<RedeliveredEntry>>();
  expectTypeOf(redis.xreadgroup('g', 'c', { s: '>' }, { claim: 5, block: 0 })).toEqualTypeOf<
    Promise<Batches<ClaimedEntry>>
  >();
  expectTypeOf(redis.xpending('s', 'g')).toEqualTypeOf<PendingSummary>();
  expectTypeOf(redis.xpending('s', 'g', '-', '+', 9)).toEqualTypeOf<PendingEntry[]>();
  expectTypeOf(redis.xclaim('s', 'g', 'c', 0, 1)).toEqualTypeOf<StreamEntry[]>();
  expectTypeOf(redis.xclaim('s', 'g', 'c', 0, 1, { justid: true })).toEqualTypeOf<string[]>();
  expectTypeOf(redis.xautoclaim('s', 'g', 'c', 0, 0, { justid: true })).toEqualTypeOf<AutoClaimPage<string>>();
  expectTypeOf(redis.xinfoStream('s')).toEqualTypeOf<StreamInfo>();
  expectTypeOf(redis.xinfoStream('s', { full: true })).toEqualTypeOf<FullStreamInfo>();
});

test('the binary view gives bytes, but ids stay text', () => {
  const [entry] = redis.binary.xrange('s', '-', '+');
  expectTypeOf(entry.id).toEqualTypeOf<string>();
  expectTypeOf(entry.fields).toEqualTypeOf<[Uint8Array, Uint8Array][]>();
});

test('wrong arguments do not compile', () => {
  // @ts-expect-error A trim needs a bound.
  redis.xtrim('s', { approximate: true });
  // @ts-expect-error Not a mode.
  redis.xnack('s', 'g', 'retry', 1);
  // @ts-expect-error A range needs its limit.
  redis.xpending('s', 'g', '-', '+');
  // @ts-expect-error Only a group can claim.
  redis.xread({ s: 0 }, { claim: 5 });
});
