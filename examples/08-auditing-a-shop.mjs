// A shop's keys against its policy. One order has no TTL: the audit flags it and leaves it alone.
import { readFileSync } from 'node:fs';
import { createEngine } from 'keyspace-engine';
import { audit, formatAudit, parsePolicy } from 'keyspace-engine/maintenance';

const HOUR = 3600;
const policy = parsePolicy(readFileSync(new URL('shop-policy.yaml', import.meta.url), 'utf8'), 'shop-policy.yaml');
const redis = createEngine({ clock: 'manual' }).connect();

for (let i = 1; i <= 1000; i++) {
  redis.hset(`shop:session:${i}`, { user: i });
  redis.expire(`shop:session:${i}`, 80 * i);
}
// Warmed in one go with one TTL, so they will all expire together.
for (let i = 1; i <= 500; i++) redis.set(`shop:cache:product:${i}`, 'x'.repeat(i), { ex: HOUR });
for (let i = 1; i <= 50; i++) redis.set(`shop:idempotency:request-${i}`, 'paid', { nx: true, ex: 24 * HOUR });
for (let i = 1; i <= 20; i++) {
  redis.hset(`shop:order:${i}`, { total: 10 * i });
  if (i !== 7) redis.expire(`shop:order:${i}`, 30 * 24 * HOUR);
}

console.log(formatAudit(await audit(redis, { policy })));
console.log(
  `\nAfterwards, shop:order:7 has the total ${redis.hget('shop:order:7', 'total')} and TTL ${redis.ttl('shop:order:7')}`,
);
