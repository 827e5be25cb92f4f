import fc from 'fast-check';
import type { Words } from './words.js';

type Arguments = fc.Arbitrary<string[]>;

const TOKEN = /'[^']*'|\.\.\.|[[\]()|#]|(?:(?!\.\.\.)[^\s[\]()|#'])+/g;
const MOST_REPEATS = 3;

/**
 * Turns a line such as `SET key value [NX|XX]` into a generator of arguments.
 *
 *     SET  -1  *  'any text'    itself
 *     key                       any lower-case word is a random argument, from the grammar's `words` or words.ts
 *     [a b]  (a|b)              optional; one of
 *     key...  #key              one to three times; the same, after their count
 *     SPOP key ; DEL $1         commands in a row, never altered; $1 is the first one's first argument
 *
 * A blocking command needs only the word `timeout`.
 */
export function compileTemplate(template: string, words: Words): Arguments {
  const tokens = template.match(TOKEN) ?? [];
  let position = 0;

  const accept = (token: string): boolean => tokens[position] === token && ++position > 0;

  function choice(closer: string | undefined): Arguments {
    const options = [sequence()];
    while (accept('|')) options.push(sequence());
    if (tokens[position++] !== closer) throw new Error(`Unbalanced brackets in: ${template}`);
    return options.length === 1 ? options[0] : fc.oneof({ withCrossShrink: true }, ...options);
  }

  function sequence(): Arguments {
    const parts: Arguments[] = [];
    while (position < tokens.length && !'])|'.includes(tokens[position])) parts.push(repetition());
    return parts.length === 1 ? parts[0] : fc.tuple(...parts).map((lists) => lists.flat());
  }

  function repetition(): Arguments {
    const isCounted = accept('#');
    const part = atom();
    if (!accept('...') && !isCounted) return part;
    return fc
      .array(part, { minLength: 1, maxLength: MOST_REPEATS })
      .map((lists) => (isCounted ? [String(lists.length), ...lists.flat()] : lists.flat()));
  }

  function atom(): Arguments {
    if (accept('(')) return choice(')');
    if (accept('[')) return fc.oneof({ withCrossShrink: true }, fc.constant([]), choice(']'));
    const token = tokens[position++];
    if (token.startsWith("'")) return fc.constant([token.slice(1, -1)]);
    if (!/^[a-z]/.test(token)) return fc.constant([token]);
    if (!Object.hasOwn(words, token)) throw new Error(`Unknown word "${token}" in: ${template}`);
    return words[token].map((word) => (typeof word === 'string' ? [word] : word));
  }

  return choice(undefined);
}
