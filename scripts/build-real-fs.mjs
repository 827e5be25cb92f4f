// Node reads a module with the public `fs.readFileSync`, which a test may have replaced by the time that a chunk is
// first needed. Node would then run the mock's answer as the chunk's code.
import { IS_UNDER_JEST } from './build-jest.mjs';
import { loadedFiles } from './build-one-copy.mjs';

/** Returns a function that calls `load` with `fs` as it is now. Its text is copied into the build. */
function keepRealFs(entry) {
  // A bundle's modules have no `require` method, and read no file.
  const fs = entry?.require?.('node:fs');
  if (fs === undefined) return (load) => load();
  const reading = ({ readFileSync, realpathSync }) => ({ readFileSync, realpathSync });
  const real = reading(fs);
  return (load) => {
    const present = reading(fs);
    Object.assign(fs, real);
    try {
      return load();
    } finally {
      Object.assign(fs, present);
    }
  };
}

/** The text to put at the start of an entry. Under Jest, Node reads no chunk. */
export const defineWithRealFs = (manifest) =>
  `${loadedFiles(manifest)}.withRealFs ??= (${keepRealFs})(${IS_UNDER_JEST} ? undefined : module);`;

/** The text of an expression that loads `path` late. */
export const requireLate = (manifest, path) => `${loadedFiles(manifest)}.withRealFs(() => require("${path}"))`;
