import { type Bytes, beforeNul } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';

/** Why a rule cannot be applied, in Redis's words. */
export class InvalidRule extends Error {
  constructor(reason = 'Syntax error') {
    super(reason);
  }

  replyFor(rule: Bytes): ReplyError {
    return new ReplyError(`ERR Error in ACL SETUSER modifier '${beforeNul(rule)}': ${this.message}`);
  }
}

/** ACL LIST parts its words with spaces, so no name or pattern may hold one. */
export function isOneWord(text: Bytes): boolean {
  return !/[\0\t-\r ]/.test(text);
}
