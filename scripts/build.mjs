// Builds dist/: each entry in package.json's exports as ESM and CommonJS with its types, and the command line.
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { build } from 'rolldown';
import { COMMONJS_CHUNKS, ESM_CHUNKS, isOfTheCore, PACKAGES_OF_THE_CORE } from './build-chunks.mjs';
import { besideJest, IS_UNDER_JEST } from './build-jest.mjs';
import { checkNoCircle, loadAtFirstUse } from './build-lazy.mjs';
import { notices } from './build-notices.mjs';
import { runOnce, writeWrapper } from './build-one-copy.mjs';
import { buildPage } from './build-page.mjs';
import { defineWithRealFs } from './build-real-fs.mjs';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

/** An entry's source file mirrors its declaration file. */
const entries = Object.fromEntries(
  Object.values(manifest.exports)
    .filter((target) => target.import)
    .map(({ import: { types, module: file } }) => [
      basename(file, '.js'),
      types.replace('./dist/types/esm/', 'src/').replace('.d.ts', '.ts'),
    ]),
);

const COMMONJS_ONLY = { jest: 'src/node/jest.ts', runners: 'src/node/runners/index.ts', child: 'src/node/child.ts' };

/** Under `jest.mock('ioredis', …)` the entry that is the mock must still load the real client. */
const LOAD_UNMOCKED = `if (${IS_UNDER_JEST}) require = jest.requireActual;`;
/**
 * node-redis binds a function to its async context as it loads. That holds nothing open, but Jest lists it as an open
 * handle, so under Jest the function is left unbound.
 */
const LOAD_UNBOUND = `if (${IS_UNDER_JEST}) {
  const binding = jest.spyOn(require('node:async_hooks').AsyncResource, 'bind').mockImplementation((task) => task);
  try { require('redis/dist/index.js'); } finally { binding.mockRestore(); }
}`;
/** `require('ioredis')` is the class itself, with the other exports on it. */
const EXPORT_CLASS =
  'module.exports = Object.defineProperties(exports.default, Object.getOwnPropertyDescriptors(exports));';

/** These run each time that they are loaded. After `jest.resetModules()`, a drop-in must wrap the new copy of its client. */
const RUN_AGAIN = {
  'ioredis.cjs': { intro: LOAD_UNMOCKED, outro: EXPORT_CLASS },
  'node-redis.cjs': { intro: `${LOAD_UNMOCKED}\n${LOAD_UNBOUND}` },
  'jest.cjs': {},
};
const surroundings = (chunk) => RUN_AGAIN[chunk.fileName] ?? runOnce(manifest, chunk);
const START_OF_AN_ENTRY = `${defineWithRealFs(manifest)}\n${besideJest(manifest)}`;
const COMMONJS = {
  strict: true,
  codeSplitting: COMMONJS_CHUNKS,
  chunkFileNames: 'chunks/[name].cjs',
  intro: (chunk) => `${surroundings(chunk).intro ?? ''}\n${chunk.isEntry ? START_OF_AN_ENTRY : ''}`,
  outro: (chunk) => surroundings(chunk).outro ?? '',
};
const PASSED_ON = { ioredis: 'ioredis/built/index.js', 'node-redis': 'redis/dist/index.js' };

/** Users have these installed. Any other package that the source imports is bundled. */
const INSTALLED = [...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }), '@jest/globals'];

/**
 * The experiments' tables and plots need large libraries. They go in one minified file that both formats load on first
 * use, so that they are installed once and never loaded for a unit test.
 */
const EXPERIMENT_OUTPUT = { name: '#experiment-output', source: 'src/lab/experiments/output/index.ts' };
const loadOutputApart = {
  name: 'load-output-apart',
  resolveDynamicImport: (id, importer) =>
    resolve(importer, '..', id.replace(/\.js$/, '.ts')) === resolve(EXPERIMENT_OUTPUT.source)
      ? { id: EXPERIMENT_OUTPUT.name, external: true }
      : null,
};

/** One character beyond ASCII would make Node decode a file slowly, and V8 hold it at twice the size. */
const asciiOnly = {
  name: 'ascii-only',
  renderChunk: (code) =>
    code.replace(/[^\0-\x7f]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`),
};

/** Rolldown makes each class a `var`. V8 compiles `instanceof` to a few instructions only for a constant. */
const constantClasses = {
  name: 'constant-classes',
  renderChunk: (code, { name }) => (isOfTheCore(name) ? code.replace(/^var (?=[\w$]+ = class\b)/gm, 'const ') : null),
};

/** As CommonJS, denque would need Rolldown's helpers, which are one more file for every engine to load. */
const denqueAsModule = {
  name: 'denque-as-module',
  transform: {
    filter: { id: /denque.index\.js$/ },
    handler: (code) => code.replace('module.exports = Denque', 'export default Denque'),
  },
};

function bundleExperimentOutput() {
  const output = { file: manifest.imports[EXPERIMENT_OUTPUT.name], format: 'cjs', minify: true };
  return build({ input: EXPERIMENT_OUTPUT.source, platform: 'browser', output });
}

function bundle(input, format, extension) {
  const installed = INSTALLED.filter((name) => format === 'esm' || !PACKAGES_OF_THE_CORE.includes(name));
  return build({
    input,
    plugins: [
      loadOutputApart,
      denqueAsModule,
      format === 'cjs' && loadAtFirstUse(manifest),
      constantClasses,
      asciiOnly,
    ],
    // Rolldown cuts just where it is told only with the first. The second keeps it from then adding to an entry's exports.
    ...(format === 'cjs' && { preserveEntrySignatures: 'allow-extension', experimental: { chunkOptimization: false } }),
    external: (id) => id.startsWith('node:') || installed.some((name) => `${id}/`.startsWith(`${name}/`)),
    resolve: { mainFields: ['module', 'main'] },
    platform: 'neutral',
    // Entries share chunks, so that a class is the same class whichever entry it came through.
    output: {
      dir: 'dist',
      format,
      exports: 'named',
      // Editors read these from the declarations. In the code they would only be scanned at every import.
      comments: { jsdoc: false },
      codeSplitting: ESM_CHUNKS,
      // Jest refuses import() in CommonJS.
      dynamicImportInCjs: false,
      entryFileNames: `[name].${extension}`,
      chunkFileNames: `chunks/[name]-[hash].${extension}`,
      ...(format === 'cjs' && COMMONJS),
    },
  });
}

/** Vitest runs a set-up file again for each test file, so these are real modules, over the one copy of the rest. */
function bundleSetUpFiles() {
  const input = { register: 'src/node/register.ts', vitest: 'src/node/vitest.ts' };
  const toOneCopy = {
    name: 'to-one-copy',
    resolveId: (_, importer) => importer && { id: './runners.cjs', external: true },
  };
  return build({
    input,
    external: ['vitest'],
    plugins: [toOneCopy],
    output: { dir: 'dist', entryFileNames: '[name].mjs' },
  });
}

function tsc(...words) {
  const compiler = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin', 'tsc');
  const { status, stdout, stderr } = spawnSync(process.execPath, [compiler, ...words], { encoding: 'utf8' });
  if (status !== 0) throw new Error(`tsc failed:\n${stdout}${stderr}`);
  return stdout;
}

/** Publishes only the declarations that an entry's own lead to. */
function emitTypes() {
  const all = resolve('dist/types/all');
  tsc('-p', 'tsconfig.json', '--noEmit', 'false', '--declaration', '--emitDeclarationOnly', '--outDir', all);
  const roots = Object.values(entries).map((source) => join(all, relative('src', source).replace(/ts$/, 'd.ts')));
  const reached = tsc('--ignoreConfig', '--listFilesOnly', '--module', 'nodenext', ...roots).split(/\r?\n/);
  for (const file of reached.map((line) => resolve(line)).filter((path) => path.startsWith(all))) {
    for (const format of ['esm', 'cjs']) cpSync(file, join('dist/types', format, relative(all, file)));
  }
  rmSync(all, { recursive: true });
  writeFileSync('dist/types/cjs/package.json', '{ "type": "commonjs" }\n');
}

rmSync('dist', { recursive: true, force: true });
const bundles = [
  await bundle({ ...entries, cli: 'src/cli/main.ts', 'exercise-checker': 'src/cli/exercise-checker.ts' }, 'esm', 'js'),
  await bundle({ ...entries, ...COMMONJS_ONLY }, 'cjs', 'cjs'),
  await bundleExperimentOutput(),
];
checkNoCircle(manifest, 'dist', bundles[1].output);
for (const chunk of bundles[1].output) {
  if (chunk.isEntry && chunk.name in entries && chunk.name !== 'register') writeWrapper(chunk, PASSED_ON[chunk.name]);
}
await bundleSetUpFiles();
writeFileSync('dist/jest-preset.cjs', "module.exports = { setupFilesAfterEnv: [require.resolve('./jest.cjs')] };\n");
// `npx keyspace` in a clone makes it executable only the first time, and each build writes a new file.
chmodSync(manifest.bin.keyspace, 0o755);
cpSync('exercises', 'dist/exercises', { recursive: true });
writeFileSync('dist/NOTICES.txt', notices(bundles));
const { lessons } = await import('../dist/lab.js');
await buildPage(lessons.flatMap(({ sources }) => sources));
emitTypes();
