import { syntaxError } from '../../base/errors.js';
import { OK } from '../../protocol/reply.js';
import type { CommandFamily } from '../../server/command-table.js';
import { keyAt } from '../../server/key-specs.js';
import { textOf } from '../../values/string.js';

export const stringFamily: CommandFamily = {
  group: 'string',
  commands: [
    {
      name: 'get',
      usage: 'key',
      summary: 'Reads a string.',
      arity: 2,
      flags: 'readonly fast',
      categories: 'string',
      keys: [keyAt(1, 'RO access')],
      run({ db }, argv) {
        const value = db.readString(argv[1]);
        return value === undefined ? null : textOf(value);
      },
    },
    {
      name: 'set',
      usage: 'key value',
      summary: 'Stores a string, replacing whatever the key held.',
      arity: -3,
      flags: 'write denyoom',
      categories: 'string',
      keys: [keyAt(1, 'RW access update variable_flags')],
      run({ db }, argv) {
        if (argv.length > 3) throw syntaxError();
        db.put(argv[1], argv[2]);
        db.notify(argv[1], 'string', 'set');
        return OK;
      },
    },
  ],
};
