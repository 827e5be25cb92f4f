import { scenario } from '../../support/conformance.js';

const CITIES =
  'GEOADD g 13.361389 38.115556 Palermo 15.087269 37.502669 Catania 12.4964 41.9028 Rome 14.5146 35.8989 Valletta 10.1815 36.8065 Tunis';

const grid = Array.from({ length: 196 }, (_, i) => `${(i % 14) * 0.31 - 2} ${Math.floor(i / 14) * 0.29 - 2} p${i}`);

scenario('adding and reading points', [
  CITIES,
  'GEOADD g NX 0 0 Rome 0 0 zero',
  'GEOADD g XX CH 12.5 41.9 Rome 1 1 other',
  'GEOADD g 180 85.05112878 edge -180 -85.05112878 low',
  'ZRANGE g 0 -1 WITHSCORES',
  'GEOPOS g Palermo zero edge low none',
  'GEOHASH g Palermo zero edge low none',
  'GEOPOS g',
  'GEOPOS none a',
  'GEOHASH none a',
  'GEODIST g Palermo Catania',
  'GEODIST g Palermo Rome KM',
  'GEODIST g Palermo Rome mi',
  'GEODIST g Palermo Rome ft',
  'GEODIST g Rome Rome',
  'GEODIST g Rome none',
  'GEODIST none a b',
]);

scenario('scores that are no geohash', [
  'ZADD g -1 a 1e300 b inf c 1.5 d 4503599627370496 e 1e19 f -inf g',
  'GEOPOS g a b c d e f g',
  'GEOHASH g a b c d e f g',
  'GEOSEARCH g FROMMEMBER d BYRADIUS 1 km WITHHASH',
]);

scenario('bad points', [
  'SET s x',
  'GEOADD s 181 0 a',
  'GEOADD g 1e30 inf a',
  'GEOADD g -0 -86.0000005 a',
  'GEOADD g 1 1 a x 1 b',
  'GEOADD g NX XX 1 1 a',
  'GEOADD g NX CH CH',
  'GEOADD g 1 1 a 1',
  'GEOADD s 1 1 a',
  'EXISTS g',
  'GEODIST s a b yd',
  'GEODIST s a b km x',
  'GEODIST s a b',
  'GEOPOS s',
  'GEOHASH s',
]);

scenario('searching', [
  CITIES,
  'GEOSEARCH g FROMLONLAT 15 37 BYRADIUS 700 km',
  'GEOSEARCH g FROMLONLAT 15 37 BYRADIUS 200 km DESC WITHCOORD WITHHASH WITHDIST',
  'GEOSEARCH g FROMMEMBER Palermo BYBOX 600 400 km ASC WITHDIST',
  'GEOSEARCH g FROMMEMBER Palermo BYRADIUS 0 m',
  'GEOSEARCH g FROMMEMBER Rome BYRADIUS inf m COUNT 2',
  'GEOSEARCH g FROMMEMBER Rome BYRADIUS 900 mi COUNT 2 ANY',
  'GEOSEARCH g FROMMEMBER Rome BYRADIUS 900 mi COUNT 2 ANY DESC',
  'GEORADIUS g 15 37 200 km WITHDIST',
  'GEORADIUS_RO g 15 37 200 km COUNT 1',
  'GEORADIUSBYMEMBER g Tunis 400 km WITHCOORD',
  'GEORADIUSBYMEMBER_RO g Tunis 400 km ASC',
  'GEOSEARCH none FROMMEMBER a BYRADIUS 1 m',
  'GEORADIUSBYMEMBER none a x y',
]);

scenario('unsorted results come cell by cell', [
  `GEOADD g ${grid.join(' ')}`,
  'GEOSEARCH g FROMLONLAT 0.01 0.01 BYRADIUS 120 km',
  'GEOSEARCH g FROMLONLAT -0.3 -0.3 BYBOX 200 90 km',
  'GEOSEARCH g FROMLONLAT 1 -1 BYRADIUS 9000 km COUNT 30 ANY',
  'GEOADD far 179.9 80 east -179.9 80 west 0 85 top 179 85 across',
  'GEOSEARCH far FROMMEMBER east BYRADIUS 50 km WITHDIST',
  'GEOSEARCH far FROMMEMBER top BYRADIUS 1500 km WITHDIST',
]);

scenario(
  'storing results',
  [
    CITIES,
    'sub> PSUBSCRIBE *',
    'GEOADD g 1 1 a',
    'GEOSEARCHSTORE d g FROMLONLAT 15 37 BYRADIUS 200 km COUNT 2',
    'ZRANGE d 0 -1 WITHSCORES',
    'GEOSEARCHSTORE d g FROMLONLAT 15 37 BYRADIUS 700 km STOREDIST',
    'ZRANGE d 0 -1 WITHSCORES',
    'GEORADIUS g 15 37 200 km STORE e STOREDIST d',
    'GEORADIUSBYMEMBER g Rome 1 m STORE e',
    'GEORADIUS g 0 0 1 m STORE d',
    'GEORADIUSBYMEMBER none a 1 m STORE e',
    'EXISTS d e',
  ],
  { config: { 'notify-keyspace-events': 'EAnmoc' }, protocols: [3] },
);

scenario('bad searches', [
  CITIES,
  'SET s x',
  'GEOSEARCH s a b c d e',
  'GEOSEARCH g FROMMEMBER none BYRADIUS x m',
  'GEOSEARCH g FROMMEMBER Rome BYRADIUS x m',
  'GEOSEARCH g FROMMEMBER Rome BYRADIUS -1 yd',
  'GEOSEARCH g FROMMEMBER Rome BYRADIUS 1 yd',
  'GEOSEARCH g FROMMEMBER Rome BYBOX x 1 m',
  'GEOSEARCH g FROMMEMBER Rome BYBOX -1 x m',
  'GEOSEARCH g FROMMEMBER Rome BYBOX 1 -1 m',
  'GEOSEARCH g FROMMEMBER Rome BYBOX 1 1 m ANY',
  'GEOSEARCH g FROMMEMBER Rome BYBOX 1 1 m COUNT 0',
  'GEOSEARCH g FROMMEMBER Rome BYBOX 1 1 m BYRADIUS 1 m',
  'GEOSEARCH g FROMMEMBER Rome FROMLONLAT 1 1 BYRADIUS 1 m',
  'GeoSearch g FROMMEMBER Rome ASC ASC ASC',
  'GEOSEARCH g BYRADIUS 1 m ASC ASC',
  'GEOSEARCH g FROMMEMBER Rome BYRADIUS 1 m STOREDIST',
  'GEOSEARCHSTORE d g FROMMEMBER Rome BYRADIUS 1 m WITHDIST',
  'GEORADIUS g 1 1 1 m WITHHASH STORE d',
  'GEORADIUS_RO g 1 1 1 m STORE d',
  'GEORADIUS none 200 1 1 m',
  'GEORADIUSBYMEMBER g none x y',
]);

scenario(
  'COUNT orders members at one distance as Redis does',
  [6, 7, 8, 40, 41, 100].flatMap((size) => [
    `GEOADD g${size} ${Array.from({ length: size }, (_, i) => `13.0${(i * i) % 5} 38 m${i}`).join(' ')}`,
    ...['COUNT 1', `DESC COUNT ${size - 1}`, `ASC COUNT ${size}`, 'ASC COUNT 5 ANY'].map(
      (order) => `GEOSEARCH g${size} FROMLONLAT 13 38 BYRADIUS 50 km ${order}`,
    ),
  ]),
);
