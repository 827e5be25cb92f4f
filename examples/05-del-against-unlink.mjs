// DEL frees a value before it replies; UNLINK takes the key away and leaves the freeing to the background.
import { createEngine } from 'keyspace-engine';

const engine = createEngine({ clock: 'manual' });
const redis = engine.connect();
const info = (name) => Number(redis.call('INFO', 'memory').match(`${name}:(\\d+)`)[1]);
const megabytes = () => Math.round(info('used_memory') / 1e6);

function remove(title, command, original) {
  redis.copy(original, 'big');
  const before = megabytes();
  const start = performance.now();
  redis[command]('big');
  const ms = (performance.now() - start).toFixed(2);
  const report = `${ms} ms, ${before - megabytes()} MB freed at once, ${info('lazyfree_pending_objects')} pending`;
  engine.clock.advance(10_000);
  console.log(`  ${title}: ${report}; later ${before - megabytes()} MB`);
}

const values = [
  ['A hash of 2,000,000 fields', 2_000_000, (i) => redis.hset('original', `field:${i}`, 'x')],
  ['A sorted set of 1,000,000 members', 1_000_000, (i) => redis.call('ZADD', 'original', i, `member:${i}`)],
];
for (const [title, size, add] of values) {
  for (let i = 0; i < size; i++) add(i);
  console.log(title);
  remove('DEL', 'del', 'original');
  remove('UNLINK', 'unlink', 'original');
  redis.call('CONFIG', 'SET', 'lazyfree-lazy-user-del', 'yes');
  remove('DEL with lazyfree-lazy-user-del', 'del', 'original');
  redis.call('CONFIG', 'SET', 'lazyfree-lazy-user-del', 'no');
  redis.del('original');
}
