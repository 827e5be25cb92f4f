// Dumps written by hand, in hex, with no code of the engine's.

const hex = (value, bytes) =>
  BigInt.asUintN(8 * bytes, BigInt(value))
    .toString(16)
    .padStart(2 * bytes, '0');
const littleEndian = (value, bytes) => hex(value, bytes).match(/../g).reverse().join('');

const bytesOf = (digits) => Buffer.from(digits.replaceAll(' ', ''), 'hex');
export const int64 = (value) => littleEndian(value, 8);
export const rawId = (ms, sequence = 0) => hex(ms, 8) + hex(sequence, 8);

/** Bytes after their length. */
export function blob(digits) {
  const { length } = bytesOf(digits);
  return (length < 64 ? hex(length, 1) : `80${hex(length, 4)}`) + digits;
}

export const text = (contents) => blob(Buffer.from(contents, 'latin1').toString('hex'));

/** Elements that are already packed, as a listpack that states `count` of them. */
export function packed(digits, count) {
  return blob(`${littleEndian(bytesOf(digits).length + 7, 4)}${littleEndian(count, 2)}${digits}ff`);
}

/** Of short strings and of integers. */
export function listpack(...elements) {
  const pack = (element) =>
    typeof element === 'string'
      ? hex(0x80 + element.length, 1) + Buffer.from(element).toString('hex') + hex(element.length + 1, 1)
      : `f4${int64(element)}09`;
  return packed(elements.map(pack).join(''), elements.length);
}

/** With a checksum of zero, which stands for none. One character is one byte. */
export function payload(body, version = 14) {
  return bytesOf(body + littleEndian(version, 2) + int64(0)).toString('latin1');
}

export function file(records, signature = 'REDIS0014') {
  return Buffer.concat([Buffer.from(signature), bytesOf(`${records}ff${int64(0)}`)]);
}
