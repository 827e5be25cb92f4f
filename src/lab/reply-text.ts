import { formatReply } from '../protocol/format.js';
import type { Protocol, Reply } from '../protocol/reply.js';
import { counted } from './wording.js';

const MOST_LINES = 100;
const LONGEST_LINE = 1000;
const LONGEST_BRIEF = 200;

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}...` : text;
}

/** As redis-cli prints it, less the end of a long one. */
export function replyText(reply: Reply, protocol: Protocol): string {
  const lines = formatReply(reply, protocol).split('\n');
  const kept = lines.slice(0, MOST_LINES).map((line) => cut(line, LONGEST_LINE));
  if (lines.length > kept.length) kept.push(`(and ${counted(lines.length - kept.length, 'more line')})`);
  return kept.join('\n');
}

/** On one line: `["0", ["a", "b"]]`. */
export function briefReply(reply: Reply, protocol: Protocol): string {
  if (!Array.isArray(reply)) return cut(formatReply(reply, protocol), LONGEST_BRIEF).replace(/\n\s*/g, ' ');
  const items = reply.slice(0, LONGEST_BRIEF).map((item) => briefReply(item, protocol));
  return cut(`[${items.join(', ')}]`, LONGEST_BRIEF);
}
