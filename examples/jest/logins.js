const Redis = require('ioredis');

const redis = new Redis('redis://cache.invalid:6379');

async function logIn(token, user) {
  await redis.set(`login:${token}`, user, 'EX', 3600);
}

function whoIs(token) {
  return redis.get(`login:${token}`);
}

module.exports = { logIn, whoIs, redis };
