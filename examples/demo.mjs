// A short tour of the engine: `npm start`.
import { createEngine, keySlot } from 'keyspace-engine';

const engine = createEngine({ seed: 1, clock: 'manual' });
const redis = engine.connect();
const info = (name) => redis.call('INFO', 'everything').match(`${name}:(\\d+)`)[1];
const tables = () => [
  ...redis
    .call('DEBUG', 'HTSTATS', 0)
    .split('[Expires')[0]
    .matchAll(/size: (\d+)\n number of elements: (\d+)/g),
];
const describeTables = () =>
  tables()
    .map(([, buckets, keys]) => `${keys} in ${buckets} buckets`)
    .join(' and ');

console.log('1. The table grows a step at a time');
for (let i = 1; i <= 16; i++) redis.set(`user:${i}`, i);
console.log(`   16 keys: ${describeTables()}`);
redis.set('user:17', 17);
console.log(`   17 keys: ${describeTables()}; two tables are live`);
for (let i = 1; i <= 17; i++) redis.get(`user:${i}`);
console.log(`   after some reads: ${describeTables()}`);

console.log('2. The SCAN cursor counts in reversed bits, so deleting during a scan skips nothing');
let cursor = '0';
do {
  const page = redis.scan(cursor, { count: 4 });
  console.log(`   cursor ${Number(cursor).toString(2).padStart(5, '0')}: ${page.keys.join(' ')}`);
  if (page.keys.length > 0) redis.unlink(...page.keys);
  cursor = page.cursor;
} while (cursor !== '0');
console.log(`   keys left: ${redis.dbsize()}`);

console.log('3. Time is yours to move');
redis.set('session', 'x', { ex: 60 });
engine.clock.advance(59_000);
console.log(`   after 59 s: TTL ${redis.ttl('session')}`);
engine.clock.advance(1001);
console.log(`   after 60.001 s: GET ${redis.get('session')}`);

console.log('4. UNLINK takes the key at once and frees its value later');
redis.hset(
  'big',
  Array.from({ length: 10_000 }, (_, i) => [i, i]),
);
redis.unlink('big');
console.log(`   EXISTS ${redis.exists('big')}, values waiting to be freed: ${info('lazyfree_pending_objects')}`);
engine.clock.advance(100);
console.log(`   100 ms later: ${info('lazyfree_pending_objects')}`);

console.log('5. A hash tag keeps keys in one cluster slot');
for (const key of ['cart:7', 'order:7', 'cart:{7}', 'order:{7}']) console.log(`   ${key} is in slot ${keySlot(key)}`);
