// In Lua, an error reply is a table with an `err` field.
import { type Bytes, beforeNul } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { LuaError } from '../../lua/runtime/stack.js';
import { Table } from '../../lua/runtime/table.js';
import type { Value } from '../../lua/runtime/values.js';
import type { Server } from '../../server/server.js';

/** Marks an error that the statistics have counted already. */
const COUNTED = 'ignore_error_stats_update';

/** A line of one word has no code of its own, and gets `ERR`. */
export function errorTable(line: Bytes): Table {
  const text = beforeNul(line);
  const space = text.indexOf(' ');
  const message = text.slice(space + 1).replace(/^[\r\n]+|(?<![\r\n])[\r\n]+$/g, '');
  return Table.of({ err: `${space < 0 ? 'ERR' : text.slice(0, space)} ${message}` });
}

export function countedErrorTable(error: ReplyError): Table {
  const table = errorTable(error.bytes);
  table.set(COUNTED, true);
  return table;
}

/** What a function of the `redis` table throws. */
export function apiError(message: Bytes): LuaError {
  return new LuaError(errorTable(`ERR ${message}`));
}

/** The reply for the Lua value `error`, counted unless it has been. */
export function errorReply(server: Server, error: Value, line: Bytes): ReplyError {
  const reply = new ReplyError(line);
  if (!(error instanceof Table && error.get(COUNTED))) server.stats.countError(reply);
  return reply;
}
