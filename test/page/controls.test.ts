import { describe, expect, test } from 'vitest';
import { BROWSER, enter, press, settled } from './browser.js';
import { chains, expectText, panel, useLab } from './fixture.js';

// One endless script would not do: the engine ends that by itself.
const ENDLESS = '.for 1 1000000 EVAL "for i = 1, 1e7 do end" 0';

describe.runIf(BROWSER)('the controls in Chromium', () => {
  const open = useLab();
  const fieldOf = (page) => page.getByRole('textbox', { name: 'Command' });
  const keysOn = async (page) => (await chains(page)).flat().sort();

  test('the command line recalls lines and keeps the draft', async () => {
    const page = await open();
    await enter(page, 'SET a 1', 'GET a');
    await fieldOf(page).fill('DEL');
    const recalled = [];
    for (const key of ['ArrowUp', 'ArrowUp', 'ArrowUp', 'ArrowDown', 'ArrowDown', 'Escape']) {
      await page.keyboard.press(key);
      recalled.push(await fieldOf(page).inputValue());
    }
    expect(recalled).toEqual(['GET a', 'SET a 1', 'SET a 1', 'GET a', 'DEL', '']);
  });

  test('it completes names and shows their arguments, and Tab still leaves it', async () => {
    const page = await open();
    await page.keyboard.type('/object enc');
    await expectText(page.locator('#hint'), 'Tab: OBJECT ENCODING');
    await page.keyboard.press('Tab');
    await expectText(page.locator('#hint'), /^OBJECT ENCODING key \w/);
    await page.keyboard.press('Tab');
    await expectText(page.locator(':focus'), 'Run');
  });

  test('pasted lines run one by one, whatever their line ends', async () => {
    const page = await open('', { permissions: ['clipboard-write'] });
    await page.evaluate(() => navigator.clipboard.writeText('set a 1\r\n\r\nSET b 2\rSET c 3\n'));
    await fieldOf(page).press('ControlOrMeta+V');
    await expect.poll(() => keysOn(page), { timeout: 20_000 }).toEqual(['a', 'b', 'c']);
  });

  test('a bad line gets a message and loses nothing', async () => {
    const page = await open();
    await enter(page, 'SET a 1', 'SET "b', '.nonsense', 'GET');
    await expectText(
      page.locator('.transcript'),
      /A quote is left open.*no action ".nonsense".*wrong number of arguments/,
    );
    expect(await keysOn(page)).toEqual(['a']);
  });

  test('back, step, the scrubber and play move through the trace', async () => {
    const page = await open();
    await enter(page, 'SET a 1', 'DEL a');
    const scrubber = page.getByRole('slider');
    const last = Number(await scrubber.inputValue());
    await press(page, 'Back');
    await expectText(page.locator('.count'), `${last - 1} / ${last}`);
    await press(page, 'Step');
    await expectText(page.locator('.sentence'), /The reply: .*1$/);
    await page.getByRole('button', { name: 'DEL a' }).click();
    expect(await keysOn(page)).toEqual(['a']);
    await scrubber.fill('0');
    await expectText(page.locator('.sentence'), 'No command has run yet');

    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    await press(page, 'Play');
    await page.clock.runFor(3500);
    await press(page, 'Pause');
    await page.clock.runFor(5000);
    expect(await scrubber.inputValue()).toBe('3');
    await page.getByRole('combobox', { name: 'Pace' }).selectOption('Fast');
    await press(page, 'Play');
    await page.clock.runFor(last * 300);
    await expectText(page.locator('.transport'), new RegExp(`Play.* ${last} / ${last}`));
  });

  test('the suggested lines all run', async () => {
    const page = await open();
    for (const line of await page.locator('.buttons button').allInnerTexts()) await press(page, line);
    await expectText(page.locator('.now'), '.help');
    expect(await page.locator('[data-failure=true]').count()).toBe(0);
  });

  test('a typed line can wait at its first step', async () => {
    const page = await open();
    await page.getByRole('checkbox').check();
    await enter(page, 'SET a 1');
    await expectText(page.locator('.now'), 'SET a 1 step 1 of');
    expect(await keysOn(page)).toEqual([]);
  });

  test('the clock advances, and background work can be held and stepped', async () => {
    const page = await open();
    await enter(page, 'SET soon x EX 5', 'SET late x EX 60');
    await press(page, 'Hold');
    await press(page, '+10s');
    await expectText(panel(page, 'Deadlines'), 'now: 10 s soon ✕ dead for 5 s late ◆ 50 s left');
    await press(page, 'Tick');
    expect(await keysOn(page)).toEqual(['late']);
    await press(page, 'Release');
    await press(page, '+1m');
    expect(await keysOn(page)).toEqual([]);
  });

  test('another seed runs the same lines to other buckets', async () => {
    const page = await open();
    await enter(page, '.fill 8', '.tick');
    const before = await chains(page);
    await page.getByRole('spinbutton').fill('2');
    await page.keyboard.press('Enter');
    await expect.poll(() => chains(page), { timeout: 20_000 }).not.toEqual(before);
    expect(await keysOn(page)).toEqual(before.flat().sort());
  });

  test.each([
    ['by hand', (page) => page.getByRole('button', { name: 'Stop' }).click(), 'you asked'],
    ['after 30 seconds', (page) => page.clock.fastForward(30_000), 'it ran for 30 seconds'],
  ])('a line that would run for hours is stopped %s, and the earlier ones are kept', async (_, stop, reason) => {
    const page = await open();
    await page.clock.install();
    await enter(page, 'SET a 1');
    await fieldOf(page).fill(ENDLESS);
    await page.keyboard.press('Enter');
    await stop(page);
    await settled(page);
    await expectText(page.getByRole('alert'), `“${ENDLESS}” was stopped, because ${reason}.`);
    await enter(page, 'GET a');
    await expectText(page.locator('.sentence'), 'The reply: "1"');
  });
});
