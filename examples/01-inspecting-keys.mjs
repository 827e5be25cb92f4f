// What the generic commands say about a key, and what they do to its TTL.
import { createEngine, ReplyError } from 'keyspace-engine';

const redis = createEngine({ clock: 'manual' }).connect();

redis.set('greeting', 'hello');
redis.rpush('queue', 'job');
console.log('TYPE:', redis.type('greeting'), redis.type('queue'), redis.type('missing'));
console.log('TTL with no deadline:', redis.ttl('greeting'));
console.log('TTL with no key:', redis.ttl('missing'));

redis.expire('greeting', 60);
console.log('RENAMENX onto a key that exists:', redis.renamenx('greeting', 'queue'));
console.log('RENAME onto it:', redis.rename('greeting', 'queue'), 'leaving a', redis.type('queue'));
console.log('TTL after RENAME:', redis.ttl('queue'));
console.log('COPY:', redis.copy('queue', 'twin'), 'with TTL', redis.ttl('twin'));

try {
  redis.rpush('twin', 'job');
} catch (error) {
  if (!(error instanceof ReplyError)) throw error;
  console.log('RPUSH onto a string:', error.code);
}

redis.set('twin', 'again', { keepttl: true });
console.log('TTL after SET KEEPTTL:', redis.ttl('twin'));
redis.set('twin', 'again');
console.log('TTL after SET:', redis.ttl('twin'));
