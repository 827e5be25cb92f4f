/**
 * A geohash halves the map again and again, and records which half a point fell in, by longitude and latitude in turn.
 * Read as a number it is a sorted-set score, and all points in one cell of any coarser grid form one run of scores.
 */

export interface Point {
  readonly longitude: number;
  readonly latitude: number;
}

/** One cell of the grid that has 2^depth columns and as many rows, counted from the south-west. */
export interface Cell {
  readonly column: number;
  readonly row: number;
  readonly depth: number;
}

/** Edges in degrees. */
export interface Bounds {
  readonly west: number;
  readonly east: number;
  readonly south: number;
  readonly north: number;
}

/** 26 bits an axis make 52, which a double holds exactly. */
export const FULL_DEPTH = 26;

const MAX_LONGITUDE = 180;
/** Where the square Web Mercator map ends. */
const MAX_LATITUDE = 85.05112878;
const POLE = 90;
const WORD = 2 ** 32;
const BASE32 = '0123456789bcdefghjkmnpqrstuvwxyz';

export function isOnMap({ longitude, latitude }: Point): boolean {
  return Math.abs(longitude) <= MAX_LONGITUDE && Math.abs(latitude) <= MAX_LATITUDE;
}

/** Moves bit n of a 16-bit number to bit 2n. */
function spreadBits(half: number): number {
  let bits = (half | (half << 8)) & 0x00ff00ff;
  bits = (bits | (bits << 4)) & 0x0f0f0f0f;
  bits = (bits | (bits << 2)) & 0x33333333;
  return (bits | (bits << 1)) & 0x55555555;
}

/** Moves bit 2n of a 32-bit number to bit n. */
function gatherBits(word: number): number {
  let bits = word & 0x55555555;
  bits = (bits | (bits >>> 1)) & 0x33333333;
  bits = (bits | (bits >>> 2)) & 0x0f0f0f0f;
  bits = (bits | (bits >>> 4)) & 0x00ff00ff;
  return (bits | (bits >>> 8)) & 0xffff;
}

function interleave({ column, row }: Cell): number {
  const high = spreadBits(column >>> 16) * 2 + spreadBits(row >>> 16);
  const low = spreadBits(column & 0xffff) * 2 + spreadBits(row & 0xffff);
  return high * WORD + low;
}

/** ZADD can give a member any score. Redis reads it as an unsigned 64-bit integer, here as x86-64 converts it. */
function hashOfScore(score: number): bigint {
  return score >= 2 ** 64 ? 0n : BigInt.asUintN(64, BigInt(Math.trunc(Math.max(score, -(2 ** 63)))));
}

function cellOfScore(score: number): Cell {
  const isPlain = score >= 0 && score < 2 ** 64;
  const high = isPlain ? Math.floor(score / WORD) : Number(hashOfScore(score) >> 32n);
  const low = isPlain ? score >>> 0 : Number(BigInt.asUintN(32, hashOfScore(score)));
  return {
    column: gatherBits(high >>> 1) * 0x10000 + gatherBits(low >>> 1),
    row: gatherBits(high) * 0x10000 + gatherBits(low),
    depth: FULL_DEPTH,
  };
}

/** A point on the very east or north edge lands one cell outside the grid, as it does in Redis. */
export function cellAt(point: Point, depth: number, maxLatitude: number = MAX_LATITUDE): Cell {
  const index = (degrees: number, max: number): number => Math.floor(((degrees + max) / (2 * max)) * 2 ** depth);
  return { column: index(point.longitude, MAX_LONGITUDE), row: index(point.latitude, maxLatitude), depth };
}

export function boundsOf({ column, row, depth }: Cell): Bounds {
  const edge = (index: number, max: number): number => -max + (index / 2 ** depth) * (2 * max);
  return {
    west: edge(column, MAX_LONGITUDE),
    east: edge(column + 1, MAX_LONGITUDE),
    south: edge(row, MAX_LATITUDE),
    north: edge(row + 1, MAX_LATITUDE),
  };
}

/** The scores of the points in a cell: from `min` up to, but not including, `max`. */
export function scoresIn(cell: Cell): { min: number; max: number } {
  const width = 4 ** (FULL_DEPTH - cell.depth);
  const hash = interleave(cell);
  return { min: hash * width, max: (hash + 1) * width };
}

export function scoreOfPoint(point: Point): number {
  return interleave(cellAt(point, FULL_DEPTH));
}

/** The middle of the score's cell, which is within about 30 cm of the point that was stored. */
export function pointOfScore(score: number): Point {
  const { west, east, south, north } = boundsOf(cellOfScore(score));
  return {
    longitude: Math.min((west + east) / 2, MAX_LONGITUDE),
    latitude: Math.min((south + north) / 2, MAX_LATITUDE),
  };
}

/** The standard text form, whose grid reaches the poles. 52 bits fill ten characters; the eleventh is always `0`. */
export function geohashText(point: Point): string {
  const hash = BigInt(interleave(cellAt(point, FULL_DEPTH, POLE)));
  let text = '';
  for (let shift = 47n; shift > 0n; shift -= 5n) text += BASE32[Number((hash >> shift) & 31n)];
  return `${text}0`;
}
