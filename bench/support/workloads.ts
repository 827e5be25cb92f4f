/** A prime step through the keys, so that no table gains from being read in the order it was filled. */
export const STRIDE = 7919;

/** The typed client and ioredis spell these alike. */
export const WRITES_AND_READS = {
  GET: (redis, key: string) => redis.get(key),
  SET: (redis, key: string) => redis.set(key, 'value'),
  HSET: (redis, key: string) => redis.hset(key, 'field', 'value'),
  LPUSH: (redis, key: string) => redis.lpush(key, 'value'),
  ZADD: (redis, key: string) => redis.zadd(key, 1, 'member'),
};
