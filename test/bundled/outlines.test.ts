import { expect, test } from 'vitest';
import { Client } from '../../src/api/client.js';
import { BUNDLED } from '../../src/bundled/index.js';
import { METHODS_BY_MODULE } from '../../src/bundled/methods.js';
import { OUTLINES } from '../../src/bundled/outlines.js';
import { commandTable } from '../../src/commands/index.js';
import { definitionOf } from '../../src/modules/define.js';
import { PARAMETERS } from '../../src/settings/settings.js';

test('what is known of a module before it is loaded is true of it', () => {
  for (const [key, { load }] of Object.entries(BUNDLED)) {
    const methods = METHODS_BY_MODULE[key];
    const module = load();
    const { names, categories, ...outline } = OUTLINES[key];
    const { commands = [], types = [], settings = {}, categories: added = [] } = definitionOf(module);
    expect({ isBuiltIn: false, ...outline }).toEqual({
      name: module.name,
      version: module.version,
      isBuiltIn: module.isBuiltIn,
    });
    expect(categories).toEqual(expect.arrayContaining([...added]));
    expect(methods).toBe(module.methods);
    const everyName = [...commands, ...types].map(({ name }) => name).concat(Object.keys(settings));
    expect(everyName.filter((name) => !names.test(name))).toEqual([]);
    expect(everyName.filter((name) => commandTable().named(name) || PARAMETERS.has(name))).toEqual([]);
    expect(Object.keys(methods).filter((name) => !(name in Client.prototype))).toEqual([]);
  }
});
