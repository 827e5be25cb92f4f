// Whether the lab's page is as smooth with 100,000 keys as with 100, in Chromium.
import type { Page } from 'playwright-core';
import { writeLink } from '../page/link.js';
import { findChromium, launchChromium, PROJECTOR, serveLab, settled } from '../test/page/browser.js';
import { duration, median, type Row, report } from './support/compare.js';

const ROUNDS = 5;

// The browser's side is text, because tsx adds helpers to functions that the page does not have.
/** The ms that the page works on each step, to the end of layout, as the scrubber is dragged over the whole trace. */
const SCRUB = `(async () => {
  const scrubber = document.querySelector('[type=range]');
  const times = [];
  for (let position = 1; position <= scrubber.max; position++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    scrubber.value = position;
    scrubber.dispatchEvent(new Event('input'));
    await null;
    if (!document.querySelector('.count').innerText.startsWith(position + ' ')) throw new Error('Not drawn yet');
    times.push(performance.now() - start);
  }
  return times;
})()`;

/** The ms from entering a line to its picture. */
const ANSWER = `new Promise((resolve) => {
  const main = document.querySelector('main');
  const start = performance.now();
  new MutationObserver(() => main.ariaBusy === 'false' && main.innerText && resolve([performance.now() - start]))
    .observe(main, { attributes: true });
  main.querySelector('form input').value = 'GET key:1';
  main.querySelector('form').requestSubmit();
})`;

async function measure(work: string, script: string, small: Page, large: Page): Promise<Row> {
  const times = new Map([small, large].map((page): [Page, number[]] => [page, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [page, list] of times) list.push(...(await page.evaluate<number[]>(script)));
  }
  const [few, many] = [...times.values()].map((list) => median(list) * 1e6);
  return { work, ours: duration(many), theirs: `100 keys ${duration(few)}`, ratio: many / few, target: { atMost: 2 } };
}

if (findChromium() === undefined) {
  console.log('Skipped: there is no Chromium.');
} else {
  const [lab, browser] = await Promise.all([serveLab(), launchChromium()]);
  const open = async (keys: number): Promise<Page> => {
    const lines = [
      `.for 1 ${keys} SET key:$i x EX $i`,
      '.rehash 1000000',
      'SCAN 0 COUNT 20',
      'DEL key:2',
      '.advance 3s',
    ];
    const page = await browser.newPage({ viewport: PROJECTOR });
    await page.goto(`${lab.url}#${await writeLink({ seed: 1, lines, done: 1, step: 0 })}`);
    await settled(page);
    return page;
  };
  try {
    const [small, large] = [await open(100), await open(100_000)];
    report([
      await measure('Draw a step, 100,000 keys', SCRUB, small, large),
      await measure('Run and draw a GET, 100,000 keys', ANSWER, small, large),
    ]);
  } finally {
    await Promise.all([browser.close(), lab.stop()]);
  }
}
