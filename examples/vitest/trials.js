// Three ways to give every trial account one more day, each with a classic SCAN bug, and then the right way.

export async function stoppingAtAnEmptyPage(redis) {
  const trials = new Set();
  let cursor = '0';
  do {
    const [next, keys] = await redis.scan(cursor, 'MATCH', 'trial:*');
    if (keys.length === 0) break;
    for (const key of keys) trials.add(key);
    cursor = next;
  } while (cursor !== '0');
  for (const key of trials) await redis.incr(key);
}

export async function takingOnePageForTheWhole(redis) {
  const [, keys] = await redis.scan('0', 'MATCH', 'trial:*', 'COUNT', 1000);
  for (const key of new Set(keys)) await redis.incr(key);
}

export async function repeatingASideEffect(redis) {
  let cursor = '0';
  do {
    const [next, keys] = await redis.scan(cursor, 'MATCH', 'trial:*');
    for (const key of keys) await redis.incr(key);
    cursor = next;
  } while (cursor !== '0');
}

export async function extendTrials(redis) {
  const trials = new Set();
  for await (const keys of redis.scanStream({ match: 'trial:*' })) for (const key of keys) trials.add(key);
  for (const key of trials) await redis.incr(key);
}
