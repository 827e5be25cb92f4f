import { type Normaliser, placeholder } from '../../support/normalise.js';
import type { Frame } from '../../support/resp.js';
import { compared, expand, type Step } from '../../support/steps.js';

const IDLE_STEP_MS = 100_000;

function isNow(value: number): boolean {
  return value > 1e12 && value < 4e12;
}

/** Idle times agree to the nearest 100 seconds. One counted from 1970 is just "now". */
function roundIdle(frame: Frame): Frame {
  const idle = Number(frame.text);
  if (frame.type !== ':' || idle < 0) return frame;
  return placeholder(isNow(idle) ? 'now' : `idle ${idle - (idle % IDLE_STEP_MS)}+`);
}

/** Hides what depends on the clock in the replies of XPENDING, XREADGROUP CLAIM and XINFO. */
export const hideTimes: Normaliser = (frame) => {
  const { type, text, items } = frame;
  if (!items) return type === ':' && isNow(Number(text)) ? placeholder('now') : frame;
  const isPendingRow = items.length === 4 && items[2].type === ':' && items[3].type === ':';
  const isIdle = (index: number) => (isPendingRow && index === 2) || /^(idle|inactive)$/.test(items[index - 1]?.text);
  return { type, items: items.map((item, index) => (isIdle(index) ? roundIdle(item) : hideTimes(item))) };
};

/** Applies `hideTimes` to each step whose reply can show a time. */
export function timeless(steps: readonly Step[]): Step[] {
  return steps.map((step) => {
    const { action } = expand(step);
    const showsTime =
      action.kind === 'command' && /^xpending|^xinfo (cons|.* full)| claim /i.test(action.argv.join(' '));
    return showsTime ? compared(step, 'timeless', hideTimes) : step;
  });
}

/** Entries 1-0 to `count`-0. */
export function entries(count: number, key = 's'): string[] {
  return Array.from({ length: count }, (_, i) => `XADD ${key} ${i + 1} f v${i + 1}`);
}

export const LAST_ID = '18446744073709551615-18446744073709551615';
