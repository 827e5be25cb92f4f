import type { Bytes } from './bytes.js';

export const SLOT_COUNT = 16_384;

const POLYNOMIAL = 0x1021;

const CRC_OF_BYTE = Uint16Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 8;
  for (let bit = 0; bit < 8; bit++) crc = crc & 0x8000 ? (crc << 1) ^ POLYNOMIAL : crc << 1;
  return crc;
});

/** CRC-16/XMODEM. */
export function crc16(bytes: Bytes): number {
  let crc = 0;
  for (let i = 0; i < bytes.length; i++) crc = ((crc << 8) & 0xffff) ^ CRC_OF_BYTE[(crc >> 8) ^ bytes.charCodeAt(i)];
  return crc;
}

/** What lies between the first `{` and the first `}` after it, unless that is missing or empty. */
export function hashTag(key: Bytes): Bytes | undefined {
  const open = key.indexOf('{');
  const close = open < 0 ? -1 : key.indexOf('}', open + 1);
  return close > open + 1 ? key.slice(open + 1, close) : undefined;
}

export function slotOf(key: Bytes): number {
  return crc16(hashTag(key) ?? key) % SLOT_COUNT;
}

/** The one slot that holds every key matching a glob, if the pattern's literal start settles it. */
export function slotOfPattern(pattern: Bytes): number | undefined {
  const firstWildcard = pattern.search(/[*?[\\]/);
  if (firstWildcard < 0) return slotOf(pattern);
  const tag = hashTag(pattern.slice(0, firstWildcard));
  return tag === undefined ? undefined : crc16(tag) % SLOT_COUNT;
}
