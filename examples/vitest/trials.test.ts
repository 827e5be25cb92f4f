import { createEngine } from 'keyspace-engine';
import Redis from 'keyspace-engine/ioredis';
import { hostileScan } from 'keyspace-engine/testing';
import { describe, expect, test } from 'vitest';
import { NaiveRedis } from './naive-redis.js';
import { extendTrials, repeatingASideEffect, stoppingAtAnEmptyPage, takingOnePageForTheWhole } from './trials.js';

/** The test that anyone would write: three accounts, each of which must gain exactly one day. */
async function checkEachGainsADay(extend, redis) {
  const days = { 'trial:ada': 7, 'trial:bob': 7, 'trial:eve': 7 };
  await redis.mset(days);
  await extend(redis);
  expect(await redis.mget(Object.keys(days))).toEqual(['8', '8', '8']);
}

describe.each([
  ['stopping at an empty page', stoppingAtAnEmptyPage, '7'],
  ['taking one page for the whole', takingOnePageForTheWhole, '7'],
  ['a side effect that is not safe to repeat', repeatingASideEffect, '9'],
])('%s', (_, extend, wrongDays) => {
  test('passes on a naive fake', () => checkEachGainsADay(extend, new NaiveRedis()));

  test('is caught by a hostile scan', async () => {
    using engine = createEngine();
    hostileScan(engine);
    const failure = { name: 'AssertionError', actual: expect.arrayContaining([wrongDays]) };
    await expect(checkEachGainsADay(extend, new Redis({ engine }))).rejects.toMatchObject(failure);
  });
});

test('correct code passes a hostile scan', async () => {
  using engine = createEngine();
  hostileScan(engine);
  await checkEachGainsADay(extendTrials, new Redis({ engine }));
});
