import { type Bytes, keyword } from '../../base/bytes.js';
import { formatDouble } from '../../base/doubles.js';
import { ReplyError } from '../../base/errors.js';
import { isOnMap, type Point } from '../../base/geohash.js';
import { double, type Reply } from '../../protocol/reply.js';
import { readDouble } from '../arguments.js';

const METERS_PER_UNIT = new Map([
  ['m', 1],
  ['km', 1000],
  ['ft', 0.3048],
  ['mi', 1609.34],
]);

export const UNIT_USAGE = 'M | KM | FT | MI';

/** The length of the unit in meters. */
export function readUnit(argument: Bytes): number {
  const meters = METERS_PER_UNIT.get(keyword(argument));
  if (meters === undefined) throw new ReplyError('ERR unsupported unit provided. please use M, KM, FT, MI');
  return meters;
}

/** As C's `%f` writes it. Unlike `toFixed`, that has no exponent, keeps the sign of zero and rounds a tie to even. */
function sixDecimals(value: number): Bytes {
  if (!Number.isFinite(value)) return formatDouble(value);
  const size = Math.abs(value);
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  if (Number.isInteger(size)) return `${sign}${BigInt(size)}.000000`;
  // The only doubles halfway between two millionths are the odd multiples of 1/128.
  const isTieAboveEven = (size * 128) % 4 === 1;
  return sign + (isTieAboveEven ? size.toFixed(7).slice(0, -1) : size.toFixed(6));
}

export function readPoint(longitude: Bytes, latitude: Bytes): Point {
  const point = { longitude: readDouble(longitude), latitude: readDouble(latitude) };
  if (isOnMap(point)) return point;
  throw new ReplyError(
    `ERR invalid longitude,latitude pair ${sixDecimals(point.longitude)},${sixDecimals(point.latitude)}`,
  );
}

export function pointReply({ longitude, latitude }: Point): Reply {
  return [double(longitude), double(latitude)];
}

/** Text with four decimals in both protocols. A tie rounds to even. */
export function distanceReply(distance: number): Reply {
  const scaled = distance * 10_000;
  return ((scaled % 2 === 0.5 ? Math.floor(scaled) : Math.round(scaled)) / 10_000).toFixed(4);
}
