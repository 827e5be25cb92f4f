// Makes the CommonJS build load a chunk where it is first used. The source keeps plain imports.
//
// Rolldown writes `const require_lua = require("./lua.cjs")` at the top of a chunk, and `require_lua.run` at each use.
// Here the first goes, and each use becomes `(require_lua ??= load_require_lua()).run`. So whatever only functions use
// is read, compiled and evaluated when one of them runs. Bundlers see an ordinary `require`.
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import { isOfTheCore, LAZY, QUESTIONS } from './build-chunks.mjs';
import { loadedFiles } from './build-one-copy.mjs';
import { defineWithRealFs, requireLate } from './build-real-fs.mjs';

const IMPORT = /^(?:(?:const|let) ([\w$]+) = )?require\(["']([^"']+)["']\);\n/gm;
/** What Rolldown makes of `import()`. */
const DYNAMIC_IMPORT = /(?<=Promise\.resolve\(\)\.then\(\(\) => [^;"']*)require\(["']([^"']+)["']\)/g;
const GETTER =
  /^Object\.defineProperty\(exports, ["']([\w$]+)["'], \{\s*enumerable: true,\s*get: function ?\(\) \{\s*return ([\w$]+);\s*\}\s*\}\);/gm;
const ASSIGNMENT = /^exports\.([\w$]+) = ([\w$]+);\n/gm;

const chunkNameOf = (path) => /^\..*\/([^/]+)\.cjs$/.exec(path)?.[1];
const usesOf = (variable) => new RegExp(`(?<![\\w$])${variable.replaceAll('$', '\\$')}\\.([\\w$]+)`, 'g');

/**
 * Three uses only ask whether a feature is in use: `server.used(Feature)`, `instanceof Feature`, and a call of one of
 * the questions. They load nothing, since the answer is no until something else has loaded the chunk.
 */
function loadedAtUse(manifest, code, statement, variable, path) {
  if (variable === undefined) return code.replace(statement, '');
  const ifLoaded = `(${variable} ??= loadedFiles["chunks/${chunkNameOf(path)}.cjs"])?`;
  function use(_, name, at, text) {
    const before = text.slice(Math.max(0, at - 12), at);
    if (before.endsWith(' instanceof ')) return `(${ifLoaded}.${name} ?? NotLoaded)`;
    const isCalled = text[at + variable.length + 1 + name.length] === '(';
    if (before.endsWith('.used(') || (isCalled && QUESTIONS.includes(name))) return `${ifLoaded}.${name}`;
    return `(${variable} ??= load_${variable}()).${name}`;
  }
  const declarations = `let ${variable};\nconst load_${variable} = () => ${requireLate(manifest, path)};\n`;
  return code.replace(statement, () => declarations).replace(usesOf(variable), use);
}

/** A constant is as quick to reach as something in the same chunk. A property of so large an object is not. */
function takenApart(code, statement, variable, path) {
  const names = new Set(Array.from(code.matchAll(usesOf(variable)), ([, name]) => `${name}: engine$${name}`));
  return code
    .replace(statement, () => `const { ${[...names].join(', ')} } = require("${path}");\n`)
    .replace(usesOf(variable), (_, name) => `engine$${name}`);
}

/** Nothing that the core exports is ever assigned again, and one object is far quicker to make than hundreds of getters. */
function exportedAtOnce(code) {
  const members = [];
  function collect(_, name, local) {
    members.push(name === local ? name : `${name}: ${local}`);
    return '';
  }
  const rest = code.replace(GETTER, collect).replace(ASSIGNMENT, collect);
  if (/^(?:exports\.|Object\.defineProperty\(exports)/m.test(rest)) throw new Error('An export has an unknown form');
  return rest.replace(/^return exports;$/m, () => `return { ${members.join(', ')} };`);
}

function rewrite(manifest, source, chunk) {
  let code = source.replace(DYNAMIC_IMPORT, (_, path) => requireLate(manifest, path));
  const rewritten = [];
  for (const [statement, variable, path] of source.matchAll(IMPORT)) {
    const name = chunkNameOf(path);
    if (name === 'engine' && variable) code = takenApart(code, statement, variable, path);
    else if (Object.hasOwn(LAZY, name ?? '')) code = loadedAtUse(manifest, code, statement, variable, path);
    else continue;
    if (variable) rewritten.push(variable);
  }
  const stray = rewritten.find((variable) => new RegExp(`(?<!let )\\b${variable}\\b(?! \\?\\?=)`).test(code));
  if (stray) throw new Error(`${chunk.fileName} uses ${stray} in a way that scripts/build-lazy.mjs does not know`);
  if (code.includes('loadedFiles[')) {
    const declarations = `const loadedFiles = ${loadedFiles(manifest)};\nclass NotLoaded {}\n`;
    code = code.replace(/^let require_\w+;$/m, (first) => declarations + first);
  }
  if (isOfTheCore(chunk.name)) code = exportedAtOnce(code);
  return code;
}

export const loadAtFirstUse = (manifest) => ({
  name: 'load-at-first-use',
  renderChunk: (source, chunk) => rewrite(manifest, source, chunk),
});

/** Chunks that use each other outside functions would see each other half made. This evaluates all, and throws if so. */
export function checkNoCircle(manifest, folder, chunks) {
  compileFunction(defineWithRealFs(manifest), ['module'])();
  const finished = new Map();
  const trail = [];
  function evaluate(file) {
    if (trail.includes(file)) {
      throw new Error(
        `These chunks use each other as they load, at the lines in the stack below. Put that use inside a function,\nor its file in another chunk of scripts/build-chunks.mjs:\n${[...trail, file].join('\n')}`,
      );
    }
    if (!finished.has(file)) {
      const module = { exports: {} };
      const require = (path) => evaluate(resolve(dirname(file), path));
      const run = compileFunction(readFileSync(file, 'utf8'), ['module', 'exports', 'require'], { filename: file });
      trail.push(file);
      run(module, module.exports, require);
      trail.pop();
      finished.set(file, module.exports);
    }
    return finished.get(file);
  }
  for (const { name, fileName } of chunks) if (isOfTheCore(name)) evaluate(resolve(folder, fileName));
}
