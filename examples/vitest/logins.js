import Redis from 'ioredis';

const redis = new Redis('redis://cache.invalid:6379');

export async function logIn(token, user) {
  await redis.set(`login:${token}`, user, 'EX', 3600);
}

export function whoIs(token) {
  return redis.get(`login:${token}`);
}
