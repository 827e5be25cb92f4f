import { custom, type Grammar, neverQueued, pick, verbatim, weighted } from '../grammar.js';

/** The greeting's fields, less the client's id and the list of modules. */
function stableFields(reply) {
  return reply.filter((_, index) => !['id', 'modules'].includes(reply[index - 1]));
}

export default {
  words: {
    name: pick(['worker', 'w-1', ''], ['a b', 'a\n', '\xff', '__proto__', 'a\0b']),
    version: pick([2, 3], [1, 4, 'x', '', '03']),
  },
  rules: [
    'PING [value]',
    'ECHO value',
    'SELECT db',
    'GET key',
    'CLIENT SETNAME name',
    'CLIENT GETNAME',
    'CLIENT SETINFO (LIB-NAME|LIB-VER|junk) name',
    'CLIENT (NO-EVICT|NO-TOUCH) (ON|OFF|junk)',
    // EXEC's reply keeps to one protocol here, which is a listed difference.
    neverQueued(custom("HELLO [version [AUTH ('default'|junk) junk] [SETNAME name]]", stableFields)),
    verbatim('(NOSUCH|CLIENT NOSUCH|OBJECT junk) [value...]'),
    weighted(0.5, 'RESET'),
    weighted(0.1, 'QUIT'),
  ],
} satisfies Grammar;
