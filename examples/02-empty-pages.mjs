// COUNT says how many entries to look at, not how many to return: MATCH filters a page after it is read.
import { createEngine } from 'keyspace-engine';

const redis = createEngine({ seed: 1, clock: 'manual' }).connect();
// One key in ten is a user's, and 11,111 of those match.
for (let i = 0; i < 20_000; i++) redis.set(`user:${i}`, 'x');
for (let i = 0; i < 180_000; i++) redis.set(`event:${i}`, 'x');
console.log(`${redis.dbsize()} keys, MATCH user:1*`);

for (const count of [10, 1000]) {
  let cursor = '0';
  let [pages, empty, found] = [0, 0, 0];
  do {
    const page = redis.scan(cursor, { match: 'user:1*', count });
    cursor = page.cursor;
    pages++;
    found += page.keys.length;
    if (page.keys.length === 0) empty++;
  } while (cursor !== '0');
  console.log(`COUNT ${count}: ${pages} pages, ${empty} empty, ${found} keys found`);
}
