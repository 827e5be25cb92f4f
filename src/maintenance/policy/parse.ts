import { printable, shortened } from '../printable.js';
import { describeMistake, readPolicy } from './check.js';
import { PlacedDocument } from './document.js';
import { Mistake } from './mistake.js';
import { type Policy, PolicyError } from './policy.js';

/** In characters. */
export const LONGEST_POLICY = 256 * 1024;

function positionOf(source: string, offset: number): { line: number; col: number } {
  const lines = source.slice(0, offset).split('\n');
  return { line: lines.length, col: lines.at(-1)!.length + 1 };
}

/**
 * Reads a policy from the text of a YAML or JSON file. Its first mistake is thrown as a `PolicyError` whose message
 * starts with `fileName:line:column`.
 */
export function parsePolicy(text: string, fileName = 'policy'): Policy {
  if (typeof text !== 'string') throw new TypeError("parsePolicy takes the file's text: readFileSync(path, 'utf8')");
  if (text.length > LONGEST_POLICY) {
    throw new PolicyError(printable(`${fileName}: a policy can have at most ${LONGEST_POLICY} characters`));
  }
  const source = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const fail = (offset: number, cause: string): never => {
    const position = positionOf(source, offset);
    throw new PolicyError(
      printable(`${fileName}:${position.line}:${position.col}: ${shortened(cause, 400)}`),
      position,
    );
  };
  // Left by decoding, this would make a pattern that fits no key.
  const undecoded = source.search(/[\0\uFFFD]/);
  if (undecoded >= 0) fail(undecoded, 'this is not UTF-8 text. Save the file as UTF-8');

  const document = new PlacedDocument(source, fail);
  try {
    return readPolicy(document.value, true);
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    const offsets = error.spot && document.offsetsOf(error.spot.parent, error.spot.key);
    return fail(offsets?.[error.isInName ? 'name' : 'value'] ?? document.start, describeMistake(error));
  }
}
