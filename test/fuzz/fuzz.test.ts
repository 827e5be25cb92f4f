import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_PROFILE, PROFILE_NAMES } from '../../src/profiles/names.js';
import { LIVE } from '../support/redis-server.js';
import { isIndeterminate } from './differences.js';
import { runOnEngine } from './engine-run.js';
import { checkFollower } from './follower.js';
import { fuzz, generatorsFor } from './fuzz.js';
import { familyNames, loadGrammars, sequences } from './sequences.js';
import { compileTemplate } from './template.js';
import { pick } from './words.js';

function expansions(template) {
  const samples = fc.sample(compileTemplate(template, { key: pick(['k']) }), { seed: 1, numRuns: 300 });
  return [...new Set(samples.map((argv) => argv.join(' ')))].sort();
}

test('templates expand to every form that they describe', () => {
  expect(expansions("SET key [NX|EX ('x'|-1)]")).toEqual(['SET k', 'SET k EX -1', 'SET k EX x', 'SET k NX']);
  expect(expansions('DEL key...')).toEqual(['DEL k', 'DEL k k', 'DEL k k k']);
  expect(expansions('#(key *)')).toEqual(['1 k *', '2 k * k *', '3 k * k * k *']);
  expect(() => expansions('GET kye')).toThrow('Unknown word "kye"');
  expect(() => expansions('GET [key')).toThrow('Unbalanced brackets');
});

test('every grammar compiles', async () => {
  const all = [...(await loadGrammars()).values()];
  expect(fc.sample(sequences(all, all), { seed: 1, numRuns: 5 })).toHaveLength(5);
});

test.each(familyNames())('the effects of random %s commands repeat them on another engine', async (family) => {
  const [generator] = await generatorsFor([family]);
  for (const sequence of fc.sample(generator, { seed: 1, numRuns: 5, unbiased: true })) {
    expect(() => checkFollower(sequence)).not.toThrow();
  }
});

test("the follower allows for an MSETEX that Redis's own replica cannot repeat", () => {
  const lines = ['MSET a 1 b 1', 'MSETEX 3 a 2 a 3 b 2 XX PXAT 1'];
  const commands = lines.map((line) => ({ client: 'main', argv: line.split(' ') }));
  expect(() => checkFollower({ protocol: 3, config: {}, groups: [commands] })).not.toThrow();
});

test.runIf(LIVE).each(familyNames())(
  'random %s commands have the same replies and effects as in Redis',
  async (family) => {
    const result = await fuzz({ families: [family], commands: 5000, seed: 1 });
    expect(result.failure).toBeUndefined();
    expect(result.indeterminate).toBeLessThan(result.sequences / 4);
  },
);

const otherProfiles = PROFILE_NAMES.filter((name) => name !== DEFAULT_PROFILE);

test.runIf(LIVE).each(otherProfiles)(
  'random commands get the same replies from %s as from its server',
  async (profile) => {
    const result = await fuzz({ profile, commands: 20_000, seed: 1, sequencesPerRound: 8 });
    expect(result.failure).toBeUndefined();
    expect(result.indeterminate).toBeLessThan(result.sequences / 4);
  },
);

test("an order that comes from a growing table is chance on another profile's server", () => {
  const numbers = Array.from({ length: 512 }, (_, i) => String(i));
  const commands = [
    ['SADD', 'a', ...numbers.slice(0, -1), 'm'],
    ['SADD', 'b', ...numbers],
    ['SADD', 'b', 'p', 'm'],
    ['SDIFFSTORE', 'a', 'b', 'a'],
    ['SMEMBERS', 'a'],
  ];
  const groups = commands.map((argv) => [{ client: 'main', argv }]);
  const sequence = { profile: 'valkey-9.1', protocol: 2, config: { 'set-max-intset-entries': 5 }, groups };
  const run = runOnEngine(sequence, { seed: 1, now: 0 });
  const isChanceAt = (position) => isIndeterminate(sequence, run, { client: 'main', position }, 0, 1);
  expect([isChanceAt(3), isChanceAt(4)]).toEqual([false, true]);
});
