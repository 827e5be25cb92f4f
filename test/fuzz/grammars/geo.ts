import fc from 'fast-check';
import { type Grammar, many, pick, verbatim, weighted } from '../grammar.js';

const near = (degrees, spread) => fc.integer({ min: -1e6, max: 1e6 }).map((n) => String(degrees + (n / 1e6) * spread));

const ORDER = '[ASC|DESC] [COUNT int [ANY]]';
const DETAILS = '[WITHCOORD] [WITHDIST] [WITHHASH]';
const AREA = '(FROMMEMBER member|FROMLONLAT point) (BYRADIUS length unit|BYBOX length length unit)';

export default {
  words: {
    point: fc.oneof(
      { arbitrary: fc.tuple(near(13, 2), near(38, 2)), weight: 5 },
      { arbitrary: fc.tuple(near(0, 180), near(0, 85)), weight: 3 },
      fc.tuple(
        pick([0, 180, -180, '179.99', '-0'], [181, 'x', 'inf', '1e30', '0.0078125']),
        pick([0, '85.05112878', '-85.05112878', 81, -67], [86, '', '-90.0234375']),
      ),
    ),
    length: pick([100, 200, 500, 3000, 9000, 30_000, 50, '1.5'], [0, -1, 'x', 'inf', '1e300', '1e-9']),
    unit: pick(['km', 'KM', 'mi', 'm', 'ft'], ['yd', '']),
    manypoints: many(
      (i) => [String(11 + ((i * 0.6180339) % 4)), String(36 + ((i * 0.7548776) % 4)), `m${i}`],
      [40, 129],
    ),
  },
  smallConfig: { 'zset-max-listpack-entries': '3', 'zset-max-listpack-value': '8' },
  creates: ['GEOADD key (point member)... (point member)...'],
  rules: [
    weighted(3, 'GEOADD key [NX|XX] [CH] (point member)...'),
    weighted(0.5, 'GEOADD key manypoints'),
    '(GEOPOS|GEOHASH) key [member...]',
    'GEODIST key member member [unit]',
    weighted(4, `GEOSEARCH key ${AREA} ${ORDER} ${DETAILS}`),
    `GEOSEARCHSTORE key key ${AREA} ${ORDER}`,
    `(GEORADIUS|GEORADIUS_RO) key point length unit ${DETAILS} ${ORDER}`,
    `(GEORADIUSBYMEMBER|GEORADIUSBYMEMBER_RO) key member length unit ${DETAILS} ${ORDER}`,
    `(GEORADIUS key point|GEORADIUSBYMEMBER key member) length unit ${ORDER} STORE key`,
    // The last digits of a stored distance may differ, so only the order is read back.
    verbatim(`GEOSEARCHSTORE 'near' key ${AREA} ${ORDER} STOREDIST ; ZRANGE $1 0 -1 ; DEL $1`),
  ],
} satisfies Grammar;
