// Whatever is exported stays for ever, so the built package must export just what docs/exports.md lists.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';

const require = createRequire(import.meta.url);
const entries = Object.entries(require('../package.json').exports).filter(([, target]) => target.import);
const sections = readFileSync('docs/exports.md', 'utf8').split('\n## ');
const PASSED_ON = { './ioredis': 'ioredis', './node-redis': 'redis' };

function listed(name, column) {
  const rows = sections.find((section) => section.startsWith(`\`${name}\``)).match(/^\|.*/gm);
  return rows.flatMap((row) => row.split('|')[column].match(/(?<=`)\w+(?=`)/g) ?? []);
}

function declared(file) {
  const text = readFileSync(file, 'utf8');
  const lists = [...text.matchAll(/^export (?:type )?\{(.*?)\}/gms)].map(([, list]) => list);
  const stars = [...text.matchAll(/^export (?:type )?\* from '(\..*)\.js'/gm)].map(([, path]) => `${path}.d.ts`);
  return [
    ...(lists.join().match(/\w+(?=\s*(?:,|$))/g) ?? []),
    ...(text.match(/(?<=^export (?:declare )?(?:const|function|class|interface|type) )\w+|(?<=^export )default/gm) ??
      []),
    ...stars.flatMap((path) => declared(join(dirname(file), path))),
  ];
}

describe.each(entries)('%s', (path, target) => {
  const name = `keyspace-engine${path.slice(1)}`;
  const values = listed(name, 2);

  test('has the listed values, and no others of its own', () => {
    const passedOn = PASSED_ON[path] ? Object.keys(require(PASSED_ON[path])) : [];
    const own = Object.keys(require(name)).filter((key) => values.includes(key) || !passedOn.includes(key));
    expect(own.sort()).toEqual(values.toSorted());
  });

  test('declares the listed names', () => {
    expect(new Set(declared(target.import.types))).toEqual(new Set([...values, ...listed(name, 3)]));
  });
});

test('the published types hold together without their @internal members', () => {
  const files = entries.flatMap(([, target]) => [target.import.types, target.require.types]);
  const flags = ['--ignoreConfig', '--noEmit', '--strict', '--module', 'nodenext', '--types', 'node'];
  const { stdout, stderr } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', ...flags, ...files], {
    encoding: 'utf8',
  });
  // Faults in other packages' types are theirs.
  const faults = (stdout + stderr).split('\n').filter((line) => /^\S/.test(line) && !line.includes('node_modules'));
  expect(faults).toEqual([]);
});
