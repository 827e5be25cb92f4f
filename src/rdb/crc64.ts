// CRC-64/REDIS, on the two halves of the sum. `js-crc` has this model too, but every byte of a file passes here,
// and it is several times slower.

const POLYNOMIAL_HIGH = 0x95ac9329;
const POLYNOMIAL_LOW = 0xac4bc9b5;

const HIGH_BY_BYTE = new Int32Array(256);
const LOW_BY_BYTE = new Int32Array(256);

for (let byte = 0; byte < 256; byte++) {
  let high = 0;
  let low = byte;
  for (let bit = 0; bit < 8; bit++) {
    const mask = -(low & 1);
    low = ((low >>> 1) | (high << 31)) ^ (POLYNOMIAL_LOW & mask);
    high = (high >>> 1) ^ (POLYNOMIAL_HIGH & mask);
  }
  HIGH_BY_BYTE[byte] = high;
  LOW_BY_BYTE[byte] = low;
}

/** The checksum as a signed number, which is how the format's 64-bit fields are read and written. */
export function crc64(bytes: Uint8Array): bigint {
  let high = 0;
  let low = 0;
  for (let i = 0; i < bytes.length; i++) {
    const index = (low ^ bytes[i]) & 0xff;
    low = ((low >>> 8) | (high << 24)) ^ LOW_BY_BYTE[index];
    high = (high >>> 8) ^ HIGH_BY_BYTE[index];
  }
  return (BigInt(high) << 32n) | BigInt(low >>> 0);
}

/** A stored sum of zero means that the writer computed none, as with `rdbchecksum no`. */
export function matchesChecksum(bytes: Uint8Array, stored: number | bigint): boolean {
  return stored === 0 || BigInt(stored) === crc64(bytes);
}
