import { literal } from './resp.js';

const WORD = /\s*(?:"((?:\\.|[^"\\])*)"|'((?:\\'|[^'])*)'|([^\s"']\S*))(?=\s|$)/sy;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', a: '\x07' };

/** Splits a line as redis-cli does. The line is UTF-8, and `"\xff"` in double quotes is one byte. */
export function splitInline(line: string): string[] {
  const argv: string[] = [];
  const text = line.trim();
  WORD.lastIndex = 0;
  while (WORD.lastIndex < text.length) {
    const match = WORD.exec(text);
    if (!match) throw new Error(`Unbalanced quotes in: ${line}`);
    const [, double, single, bare] = match;
    const bytes = Buffer.from(double ?? single?.replaceAll("\\'", "'") ?? bare).toString('latin1');
    argv.push(double === undefined ? bytes : bytes.replace(/\\(x[\da-fA-F]{2}|.)/gs, unescapeByte));
  }
  return argv;
}

function unescapeByte(_: string, code: string): string {
  return code.length === 3 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code);
}

export function needsQuotes(argument: string): boolean {
  return !/^[!-~]+$/.test(argument) || /["'\\]/.test(argument);
}

export function showCommand(argv: readonly string[]): string {
  return argv.map((argument) => (needsQuotes(argument) ? literal(argument) : argument)).join(' ');
}
