import { type Bytes, beforeNul, keyword } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { distanceBetween, type Region } from '../../base/geo-area.js';
import { type Bounds, isOnMap, type Point } from '../../base/geohash.js';
import { readInt32 } from '../../commands/arguments.js';
import { readPoint } from '../../commands/geo/measures.js';
import type { PolygonReader } from '../../commands/geo/query.js';
import { search } from '../../commands/geo/search.js';
import { around, onError } from '../overrides.js';

const RADIANS_PER_DEGREE = Math.PI / 180;

/** Distances are measured from the mean of the corners, taken as points in space. */
function centerOf(corners: Point[]): Point {
  let [x, y, z] = [0, 0, 0];
  for (const corner of corners) {
    const [longitude, latitude] = [corner.longitude * RADIANS_PER_DEGREE, corner.latitude * RADIANS_PER_DEGREE];
    x += Math.cos(latitude) * Math.cos(longitude);
    y += Math.cos(latitude) * Math.sin(longitude);
    z += Math.sin(latitude);
  }
  return {
    longitude: Math.atan2(y, x) / RADIANS_PER_DEGREE,
    latitude: Math.atan2(z, Math.hypot(x, y)) / RADIANS_PER_DEGREE,
  };
}

function boundsOf(corners: Point[]): Bounds {
  const bounds = { west: 180, east: -180, south: 90, north: -90 };
  for (const { longitude, latitude } of corners) {
    bounds.west = Math.min(bounds.west, longitude);
    bounds.east = Math.max(bounds.east, longitude);
    bounds.south = Math.min(bounds.south, latitude);
    bounds.north = Math.max(bounds.north, latitude);
  }
  return bounds;
}

/** A point is inside if a line due east from it crosses an odd number of edges, which are straight on the map. */
function encloses(corners: Point[], { longitude, latitude }: Point): boolean {
  const crossed = corners.filter((from, i) => {
    const to = corners.at(i - 1)!;
    if (from.latitude > latitude === to.latitude > latitude) return false;
    const run = ((to.longitude - from.longitude) * (latitude - from.latitude)) / (to.latitude - from.latitude);
    return longitude < run + from.longitude;
  });
  return crossed.length % 2 === 1;
}

function regionOf(corners: Point[], center: Point): Region {
  const bounds = boundsOf(corners);
  const distances = [bounds.west, bounds.east].flatMap((longitude) =>
    [bounds.south, bounds.north].map((latitude) => distanceBetween(center, { longitude, latitude })),
  );
  // Valkey finds nothing in a polygon round a pole, whose center lies beyond the edge of the map.
  const isSearched = isOnMap(center);
  return { bounds, reach: Math.max(...distances), contains: (point) => isSearched && encloses(corners, point) };
}

const readPolygon: PolygonReader = (argv: Bytes[], countAt) => {
  const count = readInt32(argv[countAt], 'ERR invalid number of vertices');
  const last = countAt + 2 * count;
  if (count < 3 || last >= argv.length) throw new ReplyError('ERR GEOSEARCH BYPOLYGON must have at least 3 vertices');
  const corners = Array.from({ length: count }, (_, i) =>
    readPoint(argv[countAt + 1 + 2 * i], argv[countAt + 2 + 2 * i]),
  );
  const center = centerOf(corners);
  return { center, area: { shape: regionOf(corners, center), unit: 1 }, last };
};

export const polygons = around('geosearch geosearchstore', ({ db }, argv, _run, name) =>
  search(db, argv, { area: 'options', destination: name === 'geosearch' ? undefined : 'first-argument', readPolygon }),
);

export const namingTheMember = onError(
  'geosearch geosearchstore georadiusbymember georadiusbymember_ro',
  (error, argv) => {
    if (!error.bytes.includes('could not decode requested zset member')) return error;
    const isSearch = keyword(argv[0]).startsWith('geosearch');
    const member = argv[isSearch ? argv.findIndex((word, i) => i > 1 && keyword(word) === 'frommember') + 1 : 2];
    return new ReplyError(`ERR member ${beforeNul(member)} does not exist`);
  },
);
