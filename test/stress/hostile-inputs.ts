// Feeds one front end generated input, much of it huge. Run by capped.test.ts with a small heap:
//   node --max-old-space-size=128 --import tsx test/stress/hostile-inputs.ts parser|glob|lua SEED RUNS
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { createEngine, ReplyError } from '../../src/index.js';
import { tokenSoup } from '../lua/generators.js';
import { EngineConnection } from '../support/engine-target.js';

/** A few pieces, each repeated up to `most` times. */
function runsOf(pieces: fc.Arbitrary<string>, most: number): fc.Arbitrary<string> {
  const times = fc.oneof({ arbitrary: fc.constant(1), weight: 3 }, fc.nat(20), fc.nat(most));
  return fc
    .array(fc.tuple(pieces, times), { maxLength: 8 })
    .map((runs) => runs.map(([piece, count]) => piece.repeat(count)).join(''));
}

const anyBytes = fc.uint8Array({ maxLength: 6 }).map((bytes) => String.fromCharCode(...bytes));
const engine = createEngine({ seed: 1, scriptLimits: { steps: 50_000_000, memory: 32_000_000 } });
const redis = engine.connect();

const claims = fc.constantFrom(0, 1, 2, -1, 1e6, 536_870_000, 2 ** 31 - 1, 2 ** 31, 2 ** 63);
const requestPieces = fc.oneof(
  fc.tuple(fc.constantFrom('*', '$'), claims).map(([marker, claim]) => `${marker}${claim}\r\n`),
  fc.constantFrom('$0\r\n\r\n', '$4\r\nPING\r\n', '*0\r\n', '\r\n', '"', "'", '\\x', ' ', '\0', '9'),
  anyBytes,
);

function readsOrRefuses(request: string, chunkLength: number): void {
  const connection = new EngineConnection(engine);
  for (let at = 0; at < request.length; at += chunkLength) {
    connection.send(request.slice(at, at + chunkLength));
    const last = connection.take().at(-1);
    if (!connection.closed) continue;
    assert.match(last?.text ?? '', /^ERR Protocol error: /);
    return;
  }
  connection.close();
}

/** The plain definition of `*`, `?` and literals, by a table of which prefixes match. */
function matchesByDefinition(pattern: string, text: string): boolean {
  let matched = Array.from({ length: text.length + 1 }, (_, length) => length === 0);
  for (const element of pattern) {
    const first = matched.indexOf(true);
    const fits = (length: number): boolean => matched[length - 1] && (element === '?' || element === text[length - 1]);
    matched = matched.map((_, length) => (element === '*' ? first >= 0 && length >= first : fits(length) === true));
  }
  return matched[text.length];
}

function matchesRightly(pattern: string, key: string): void {
  redis.set(key, '');
  const found = redis.keys(pattern).includes(key);
  redis.del(key);
  if (/^[ab*?]{0,500}$/.test(pattern)) assert.equal(found, matchesByDefinition(pattern, key));
}

const luaPieces = fc.oneof(
  fc.constantFrom('(', ')', '{', '}', '[[', ']]', '--[=[', 'a,', 'a=1 ', 'local a ', 'do ', 'end ', '"', '\\', '\n'),
  fc.constantFrom('return ', 'function() ', 'if a then ', 'elseif a then ', 'a.', 'a()', '1 .. ', '1,', '9', 'x'),
  tokenSoup,
  anyBytes,
);

function compilesOrRefuses(source: string): void {
  try {
    assert.match(redis.scriptLoad(` ${source}`), /^[0-9a-f]{40}$/);
    redis.scriptFlush();
  } catch (error) {
    if (!(error instanceof ReplyError)) throw error;
    assert.match(error.message, /^ERR (Error compiling script|Script exceeded its \w+ limit)/);
  }
}

const globPieces = fc.constantFrom('*', '?', 'a', 'b', 'a*', '*?', '[', '[^a]', '[a-', ']', '\\');
const PROPERTIES = {
  parser: fc.property(runsOf(requestPieces, 70_000), fc.constantFrom(7, 1500, 65_536), readsOrRefuses),
  glob: fc.property(
    runsOf(globPieces, 1500),
    runsOf(fc.constantFrom('a', 'b', 'ab'), 1500).map((key) => `a${key}`),
    matchesRightly,
  ),
  lua: fc.property(runsOf(luaPieces, 50_000), compilesOrRefuses),
};

const [name, seed, runs] = process.argv.slice(2);
redis.set('kept', 'value');
fc.assert(PROPERTIES[name], { seed: Number(seed), numRuns: Number(runs), endOnFailure: true });
assert.equal(redis.get('kept'), 'value');
console.log(`${runs} inputs`);
