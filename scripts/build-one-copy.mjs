// In Node, `import`, `require` and `jest.resetModules()` must all reach one copy of the code, or an engine made through
// one would be a stranger to the others. That copy is the CommonJS build. Bundlers for the browser get ESM, by the
// `module` condition. The `node` condition comes before it, because Vitest 2 asks for both.
import { writeFileSync } from 'node:fs';
import { isOfTheCore } from './build-chunks.mjs';

/**
 * Jest's jsdom environment lacks these. Bundlers follow `module.require`, so for the browser's sake the call is disguised.
 * Node loads its streams when `MessageChannel` is first read, so that is put off until one is made.
 */
const MISSING_GLOBALS = `
const globalsOrBuiltin = (name, builtin, file = module) => (globalThis[name] ? globalThis : file.require(builtin));
const { TextEncoder, TextDecoder } = globalsOrBuiltin('TextDecoder', 'node:util');
function MessageChannel() {
  return new (globalsOrBuiltin('MessageChannel', 'node:worker_threads')).MessageChannel();
}`;

/**
 * The text of an expression: the exports of each file that has run, by its path in dist/. The global is frozen because
 * Jest empties a test file's globals when it ends, and a command may run after that.
 */
export const loadedFiles = ({ name, version }) =>
  `(globalThis[Symbol.for('${name}@${version}')] ??= Object.freeze({ files: {} })).files`;

/** The text to put before and after a CommonJS file, so that it runs once for each set of globals. */
export function runOnce(manifest, chunk) {
  const key = JSON.stringify(chunk.fileName);
  const loaded = `${loadedFiles(manifest)}[${key}]`;
  return {
    intro: `module.exports = ${loaded} ??= (function () {${isOfTheCore(chunk.name) ? MISSING_GLOBALS : ''}`,
    outro: 'return exports;\n})();',
  };
}

/** Writes `NAME.mjs`, which passes on the exports of `NAME.cjs`, and all those of the package `passedOn`. */
export function writeWrapper({ name, fileName, exports }, passedOn) {
  const names = exports.filter((each) => each !== 'default' && !each.startsWith('*'));
  const lines = [
    passedOn && `export * from '${passedOn}';`,
    `export { ${names.join(', ')} } from './${fileName}';`,
    // Node gives the whole module as the default, and Vitest what the module itself calls its default.
    exports.includes('default') && `import loaded from './${fileName}';\nexport default loaded.default ?? loaded;`,
  ];
  writeFileSync(`dist/${name}.mjs`, `${lines.filter(Boolean).join('\n')}\n`);
}
