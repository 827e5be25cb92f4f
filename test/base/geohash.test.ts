import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellsCovering, distanceBetween, distanceWithin } from '../../src/base/geo-area.js';
import { geohashText, pointOfScore, scoreOfPoint, scoresIn } from '../../src/base/geohash.js';

const degrees = (max) => fc.integer({ min: -max * 1e6, max: max * 1e6 }).map((millionths) => millionths / 1e6);
const points = (longitude, latitude) => fc.record({ longitude: degrees(longitude), latitude: degrees(latitude) });

// Figures from Redis 8.8.
test.each([
  [13.361389, 38.115556, 3479099956230698, 13.361389338970184, 38.1155563954963, 'sqc8b49rny0'],
  [0, 0, 3377699720527872, 2.682209014892578e-6, 1.2673605809254695e-6, 's0000000000'],
  [180, 85.05112878, 13510798882111488, 180, 85.05112878, 'bp05b5048p0'],
  [-180, -85.05112878, 0, -179.99999731779099, -85.05112751263943, '00bh0hbj200'],
])('encodes and decodes %d, %d', (longitude, latitude, score, storedLongitude, storedLatitude, text) => {
  expect(scoreOfPoint({ longitude, latitude })).toBe(score);
  expect(pointOfScore(score)).toEqual({ longitude: storedLongitude, latitude: storedLatitude });
  expect(geohashText(pointOfScore(score))).toBe(text);
});

test('a stored point moves less than 35 cm', () => {
  const property = fc.property(
    points(180, 85),
    (point) => distanceBetween(point, pointOfScore(scoreOfPoint(point))) < 0.35,
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a point inside a circle lies in exactly one of the cells searched', () => {
  const property = fc.property(points(170, 75), points(3, 3), (center, offset) => {
    const score = scoreOfPoint({
      longitude: center.longitude + offset.longitude,
      latitude: center.latitude + offset.latitude,
    });
    const shape = { radius: distanceBetween(center, pointOfScore(score)) * 1.01 };
    expect(distanceWithin(center, shape, pointOfScore(score))).toBeDefined();
    const runs = cellsCovering(center, shape).map(scoresIn);
    expect(runs.filter(({ min, max }) => score >= min && score < max)).toHaveLength(1);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
