import type { Bytes } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { RdbError, UnsupportedData } from '../../rdb/errors.js';
import type { RdbInput } from '../../rdb/input.js';
import { RdbOutput } from '../../rdb/output.js';
import { openPayload } from '../../rdb/payload.js';
import type { Server } from '../../server/server.js';

export function outputFor({ config }: Server): RdbOutput {
  return new RdbOutput(config.get('rdbcompression') === 'yes');
}

/** Runs `read` on a payload's body. Damage is answered in Redis's words, with the exact fault as the error's `cause`. */
export function readPayload<R>(payload: Bytes, read: (input: RdbInput) => R): R {
  const input = refusing('ERR DUMP payload version or checksum are wrong', () => openPayload(payload));
  return refusing('ERR Bad data format', () => read(input));
}

function refusing<R>(line: string, work: () => R): R {
  try {
    return work();
  } catch (cause) {
    if (!(cause instanceof RdbError)) throw cause;
    // Redis would have taken unsupported data, so there is no text of its own to keep to.
    throw Object.assign(new ReplyError(cause instanceof UnsupportedData ? `${line}: ${cause.message}` : line), {
      cause,
    });
  }
}
