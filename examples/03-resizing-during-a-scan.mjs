// SCAN returns every key that is there for the whole scan, however the table is resized meanwhile.
import { createEngine } from 'keyspace-engine';

const engine = createEngine({ seed: 1, clock: 'manual' });
const redis = engine.connect();
const names = (prefix, count) => Array.from({ length: count }, (_, i) => `${prefix}:${i}`);
const lasting = names('lasting', 50_000);
const passing = names('passing', 300_000);

function scanAround(title, change) {
  const halfway = redis.dbsize() / 2;
  const seen = new Set();
  let [cursor, returned, hasChanged] = ['0', 0, false];
  do {
    const page = redis.scan(cursor, { count: 100 });
    cursor = page.cursor;
    returned += page.keys.length;
    for (const key of page.keys) seen.add(key);
    if (!hasChanged && returned >= halfway) {
      hasChanged = true;
      change();
      // Time for the background ticks to finish the resize.
      engine.clock.advance(10_000);
    }
  } while (cursor !== '0');
  const missed = lasting.filter((key) => !seen.has(key)).length;
  console.log(`${title}: ${missed} missed, ${returned - seen.size} duplicates`);
}

for (const key of lasting) redis.set(key, 'x');
scanAround('300,000 keys added halfway', () => passing.map((key) => redis.set(key, 'x')));
// A shrink merges buckets, and the one under the cursor is returned whole: at most a few keys come twice.
scanAround('295,000 of them deleted halfway', () => passing.slice(5000).map((key) => redis.del(key)));
