import { bytesFromArray, bytesToText } from '../base/bytes.js';
import { ensure } from './errors.js';
import { MAGIC, OLDEST_FILE_VERSION, OPCODE, VERSION_DIGITS } from './format.js';
import type { RdbInput } from './input.js';
import { ensureKnownVersion } from './payload.js';

/** What an RDB file says of itself. */
export interface RdbHeader {
  /** From 10, which Redis 7.0 writes, to the 14 of Redis 8.8. */
  formatVersion: number;
  /** The release that wrote it, such as `7.2.4`. */
  redisVersion: string | undefined;
  /** When it was written, in Unix ms, rounded down to a second. */
  createdAt: number | undefined;
}

const SIGNATURE = new RegExp(`^${MAGIC}(\\d{${VERSION_DIGITS}})`);
const SIGNATURE_BYTES = MAGIC.length + VERSION_DIGITS;
const RELEASE = /^[\w.+-]{1,40}$/;
/** Twelve digits of seconds are within what a `Date` can hold. */
const UNIX_SECONDS = /^\d{1,12}$/;

export function readHeader(input: RdbInput): RdbHeader {
  const formatVersion = readSignature(input);
  const header: RdbHeader = { formatVersion, redisVersion: undefined, createdAt: undefined };
  while (input.peek() === OPCODE.property) {
    input.skip(1);
    const name = input.string();
    const value = input.string();
    if (name === 'redis-ver' && RELEASE.test(value)) header.redisVersion = bytesToText(value);
    if (name === 'ctime' && UNIX_SECONDS.test(value)) header.createdAt = Number(value) * 1000;
  }
  return header;
}

function readSignature(input: RdbInput): number {
  ensure(input.remaining > 0, 'it is empty');
  const start = bytesFromArray(input.bytes.subarray(0, SIGNATURE_BYTES));
  ensure(!start.startsWith('\x1f\x8b'), 'it is compressed with gzip; unpack it first');
  ensure(!start.startsWith('VALKEY'), "it is in Valkey's own format, not Redis's");
  const signature = SIGNATURE.exec(start);
  ensure(signature !== null, `it is not an RDB file, which starts with ${MAGIC} and four digits`);
  const version = Number(signature[1]);
  ensureKnownVersion(version);
  ensure(
    version >= OLDEST_FILE_VERSION,
    `its format is version ${version}, from before Redis 7.0; load it into a later Redis and save it again`,
  );
  input.skip(SIGNATURE_BYTES);
  return version;
}
