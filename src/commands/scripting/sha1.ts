import { sha1 } from '@noble/hashes/legacy';
import { bytesToHex } from '@noble/hashes/utils';
import { type Bytes, bytesToArray } from '../../base/bytes.js';

export function sha1Hex(bytes: Bytes): string {
  return bytesToHex(sha1(bytesToArray(bytes)));
}
