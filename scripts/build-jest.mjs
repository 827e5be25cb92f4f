// Under Jest, an entry loads the package's chunks itself, for two reasons. Jest refuses a `require` between tests and
// after them, where a command that nobody awaited may still run. And it compiles each module again for each test file,
// whereas V8 keeps what it has compiled for a `vm` script, and shares that between sets of globals.
import { loadedFiles } from './build-one-copy.mjs';

/** Some Vitest users call `vi` by this name too. */
export const IS_UNDER_JEST = "typeof jest !== 'undefined' && jest.requireActual";

/** Returns what takes the place of an entry's `require`. Its text is copied into the build. */
function requireBesideJest(ofJest, jest, folder, loaded) {
  const { readFileSync } = jest.requireActual('node:fs');
  const { isContext, runInContext } = jest.requireActual('node:vm');

  // `vm` knows a test's globals by an object that lies behind `globalThis`. Only a getter is shown that object.
  let context;
  const probe = Symbol();
  Object.defineProperty(globalThis, probe, {
    configurable: true,
    get() {
      context = this;
    },
  });
  Reflect.get(globalThis, probe);
  delete globalThis[probe];
  // A custom environment may have globals of another kind, and a test may be spying on `fs` already.
  if (!isContext(context) || jest.isMockFunction(readFileSync)) return ofJest;

  function load(name) {
    if (loaded[`chunks/${name}`]) return loaded[`chunks/${name}`];
    const file = `${folder}/chunks/${name}`;
    const source = `(function (module, exports, require, jest, __dirname) {${readFileSync(file, 'latin1')}\n})`;
    // Unlike Jest's `require`, this gives no mock, and still works when the tests have ended.
    const chunk = { exports: {}, require: jest.requireActual };
    const require = requireFrom('./', jest.requireActual);
    runInContext(source, context, file)(chunk, chunk.exports, require, jest, `${folder}/chunks`);
    return chunk.exports;
  }
  const requireFrom = (prefix, otherwise) => (path) =>
    path.startsWith(prefix) ? load(path.slice(prefix.length)) : otherwise(path);
  return requireFrom('./chunks/', ofJest);
}

/** The text to put before an entry's first `require`. */
export const besideJest = (manifest) =>
  `if (${IS_UNDER_JEST}) require = (${requireBesideJest})(require, jest, __dirname, ${loadedFiles(manifest)});`;
