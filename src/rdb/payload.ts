import { type Bytes, bytesFromArray, bytesToArray, LONGEST_TEXT } from '../base/bytes.js';
import { ReplyError } from '../base/errors.js';
import { matchesChecksum } from './crc64.js';
import { ensure } from './errors.js';
import { CHECKSUM_BYTES, RDB_VERSION } from './format.js';
import { RdbInput } from './input.js';
import type { RdbOutput } from './output.js';

// What DUMP and FUNCTION DUMP return: a body, the format's version, and a checksum of both.

const VERSION_BYTES = 2;
const FOOTER_BYTES = VERSION_BYTES + CHECKSUM_BYTES;

export function sealPayload(output: RdbOutput): Bytes {
  if (output.size + FOOTER_BYTES > LONGEST_TEXT) throw new ReplyError('ERR the dump would be longer than 512 MB');
  output.littleEndian(RDB_VERSION, VERSION_BYTES);
  return bytesFromArray(output.finish());
}

/** Checks the footer, and returns a reader of the body. */
export function openPayload(payload: Bytes): RdbInput {
  ensure(payload.length >= FOOTER_BYTES, 'the payload is too short to have a version and a checksum');
  const bytes = bytesToArray(payload);
  const footer = new RdbInput(bytes.subarray(-FOOTER_BYTES));
  const version = footer.unsigned(VERSION_BYTES);
  const isIntact = matchesChecksum(bytes.subarray(0, -CHECKSUM_BYTES), footer.signed(CHECKSUM_BYTES));
  ensure(isIntact, 'the checksum does not match: the payload was cut short, changed, or passed as text');
  ensureKnownVersion(version);
  return new RdbInput(bytes.subarray(0, -FOOTER_BYTES));
}

export function ensureKnownVersion(version: number): void {
  ensure(version <= RDB_VERSION, `its format is version ${version}, newer than the ${RDB_VERSION} of Redis 8.8`);
}
