import { scenario } from '../support/conformance.js';

// Differences that the fuzzer found in the key, connection and tracking commands.

scenario('OBJECT sends no keymiss', ['sub> PSUBSCRIBE __*', 'OBJECT ENCODING k', 'OBJECT IDLETIME k', 'TYPE k'], {
  config: { 'notify-keyspace-events': 'Em' },
});

scenario('a raw string stays raw under a shorter name', [
  `SET long-name ${'x'.repeat(39)}`,
  'COPY long-name b',
  'OBJECT ENCODING b',
  'RENAME long-name a',
  'OBJECT ENCODING a',
]);

scenario('client attributes are checked only up to a NUL', [
  ['CLIENT', 'SETNAME', 'a\0 b'],
  'CLIENT GETNAME',
  ['CLIENT', 'SETINFO', 'LIB-NAME', 'a\0 b'],
]);

scenario('a bare CLIENT uses up CLIENT CACHING', [
  'CLIENT TRACKING ON OPTIN',
  'CLIENT CACHING YES',
  'CLIENT',
  'GET a',
  'SET a v',
]);

scenario('RENAME invalidates its source first', ['MSET a 1 b 2', 'CLIENT TRACKING ON', 'MGET b a', 'RENAME a b'], {
  protocols: [3],
});

scenario('a distance close to a rounding boundary', [
  'GEOADD c 175.23864 -48.984480000000005 a 47.519099999999995 57.86868 b',
  'GEODIST c b a',
  'GEOSEARCH c FROMMEMBER b BYRADIUS 20000000 m ASC WITHDIST',
]);
