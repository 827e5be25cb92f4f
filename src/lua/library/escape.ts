import type { Bytes } from '../../base/bytes.js';
import { spend, TextBuilder } from '../runtime/budget.js';

const STEPS_PER_ESCAPE = 20;

/** Replaces each `special` character, paying as it goes: `replace` would first collect every match, however many. */
export function escapeAll(text: Bytes, special: RegExp, replacement: (character: Bytes) => Bytes): Bytes {
  if (text.search(special) < 0) return text;
  const escaped = new TextBuilder();
  let copied = 0;
  for (const { 0: character, index } of text.matchAll(special)) {
    spend(STEPS_PER_ESCAPE);
    escaped.add(text.slice(copied, index) + replacement(character));
    copied = index + 1;
  }
  escaped.add(text.slice(copied));
  return escaped.finish();
}
