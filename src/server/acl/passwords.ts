import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import { type Bytes, bytesToArray } from '../../base/bytes.js';
import { InvalidRule } from './invalid-rule.js';

function hashOf(password: Bytes): string {
  return bytesToHex(sha256(bytesToArray(password)));
}

function checkedHash(text: Bytes): string {
  if (/^[0-9a-f]{64}$/.test(text)) return text;
  throw new InvalidRule(
    'The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters',
  );
}

/** A user's passwords, of which only the SHA-256 is kept. */
export class Passwords {
  /** `nopass`. Without it, a user with no password cannot log in at all. */
  acceptsAny = false;
  hashes = new Set<string>();

  copy(): Passwords {
    const copy = new Passwords();
    copy.acceptsAny = this.acceptsAny;
    copy.hashes = new Set(this.hashes);
    return copy;
  }

  accepts(password: Bytes): boolean {
    return this.acceptsAny || this.hashes.has(hashOf(password));
  }

  startFrom(base: 'all' | 'none'): void {
    this.acceptsAny = base === 'all';
    this.hashes.clear();
  }

  /** `>password` and `#hash` add one; `<password` and `!hash` remove one. */
  apply(rule: Bytes): void {
    const [sigil, operand] = [rule[0], rule.slice(1)];
    const hash = sigil === '>' || sigil === '<' ? hashOf(operand) : checkedHash(operand);
    if (sigil === '>' || sigil === '#') {
      this.hashes.add(hash);
      this.acceptsAny = false;
    } else if (!this.hashes.delete(hash)) {
      throw new InvalidRule('The password you are trying to remove from the user does not exist');
    }
  }
}
