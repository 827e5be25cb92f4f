import { describe, expect, test } from 'vitest';
import { writeLink } from '../../page/link.js';
import { BROWSER, enter, PHONE, PROJECTOR, press } from './browser.js';
import { expectAccessible, expectNoSidewaysScroll, expectText, panel, useLab } from './fixture.js';
import { MOVING_BUCKET } from './stored-links.js';

const linkTo = async (lines) => `#${await writeLink({ seed: 1, lines, done: lines.length, step: 0 })}`;

/** Puts a key of that name in every panel but the slot map. */
const crowded = (key) => [
  '.hold',
  'CONFIG SET maxmemory 10mb maxmemory-policy allkeys-lru',
  `.for 1 200 SADD '${key}' m$i`,
  `UNLINK '${key}'`,
  `SET '${key}' '${key}' EX 5`,
  'SET dead x EX 1',
  '.fill 6',
  '.tick',
  '.advance 2s',
  '.count 2',
  'SCAN 0 COUNT 2',
  `GET '${key}'`,
];

describe.runIf(BROWSER)('the panels in Chromium', () => {
  const open = useLab();

  test.each([
    ['no-preference', ['apple', 'fig']],
    ['reduce', []],
  ])('keys glide to the new table, unless motion is reduced: %s', async (reducedMotion, gliding) => {
    const page = await open(`#${MOVING_BUCKET}`, { reducedMotion });
    await press(page, 'Back');
    const animated = await page.evaluate(async () => {
      // A key glides from where it is drawn, so it must first get back to the old table.
      await Promise.all(document.getAnimations().map(({ finished }) => finished));
      document.getElementById('step').click();
      await new Promise((resolve) => setTimeout(resolve));
      return document
        .getAnimations()
        .flatMap(({ effect }) => effect.target.closest('[data-table=target] .key')?.dataset.key ?? []);
    });
    expect(animated.sort()).toEqual(gliding);
    await expectText(panel(page, 'Hash table'), 'Old table: 1 key in 4 buckets, rehash index 0');
    await expectText(page.locator('.hash'), /apple [01]{29} 1 0 1 → old bucket 1, new bucket 5/);
  });

  test('a long table folds its emptied buckets, and scrolls to the one in question', async () => {
    const page = await open(await linkTo(['.fill 33', '.rehash 10', 'GET key:17']), {
      viewport: { width: 1024, height: 600 },
    });
    await expectText(page.locator('.folded'), /^0 to \d+: emptied$/);
    await press(page, 'Back');
    const { y, height } = await page.locator('.bucket[aria-current=true]').last().boundingBox();
    expect(await page.locator('.panels').evaluate((box) => box.scrollTop)).toBeGreaterThan(0);
    expect(y + height).toBeLessThanOrEqual(600);
  });

  test('the cursor is shown both ways, and the strip shows what a shrink makes it cover twice', async () => {
    const page = await open('#lesson=duplicates');
    const strip = page.getByRole('img', { name: 'Hash space' });
    await expectText(panel(page, 'Cursor'), 'SCAN cursor 8 in binary 1 0 0 0 reversed 0 0 0 1');
    expect(await strip.getAttribute('aria-label')).toBe('Hash space: 6% covered, 0% twice');
    for (const button of ['Just show me', 'Skip to the answer', 'Next question']) await press(page, button);
    expect(await page.locator('.dials s').innerText()).toBe('10');
    for (const button of ['Just show me', 'Skip to the answer']) await press(page, button);
    expect(await strip.getAttribute('aria-label')).toBe('Hash space: 100% covered, 6% twice');
    await expectText(panel(page, 'Cursor'), 'Met twice: "a"');
  });

  test('the lazy-free queue holds a value until it is freed', async () => {
    const page = await open(await linkTo(['.for 1 200 SADD big m$i', 'UNLINK big']));
    await expectText(panel(page, 'Lazy-free queue'), /Waiting: big [\d,]+ bytes/);
    await press(page, 'Free');
    await expectText(panel(page, 'Lazy-free queue'), 'It is empty');
  });

  test('many deadlines are drawn as the dead and the living', async () => {
    const page = await open(await linkTo(['.hold', '.for 1 100 SET key:$i x EX $i', '.advance 30500ms']));
    await expectText(panel(page, 'Deadlines'), /30 keys [✕ ]+ dead for .* 70 keys [◆ ]+ .* left/);
  });

  test('the table names its database, the others and the user', async () => {
    const page = await open(await linkTo(['SET a 1', 'SELECT 2', 'ACL SETUSER ann on nopass +@all', 'AUTH ann x']));
    await expectText(panel(page, 'Hash table'), /Database 2\..* Logged in as ann\. Database 0 holds 1 key/);
  });

  test('the slot map shows owners, the slot of a key and a slot on the move', async () => {
    const page = await open(await linkTo(['.cluster 3', '.fill 5 {foo}', '.migrate 12182 1', 'GET foo']));
    const map = panel(page, 'Slot map');
    await expectText(map, 'foo → CRC16 44950 → slot 12182');
    await expectText(map, 'slots 10923–16383 5 keys');
    await expectText(map, 'on its way from node 3 to node 1');
    await expectAccessible(page);
  });

  test('100,000 keys are summarised in no more elements than 1,000', async () => {
    const elementsFor = async (count) => {
      const page = await open(
        await linkTo([`.for 1 ${count} SET key:$i x EX $i`, '.rehash 1000000', 'SCAN 0', 'DBSIZE']),
      );
      await expectText(panel(page, 'Hash table'), `${count.toLocaleString('en-US')} keys in`);
      return page.locator('.panels *').count();
    };
    expect(await elementsFor(100_000)).toBeLessThan((await elementsFor(1000)) * 1.2);
  });

  test.each([
    [
      'a scan of a table that goes',
      ['SCAN 0', '.fill 9', 'SCAN 18446744073709551615', '.count 1', 'FLUSHALL ASYNC', '.next', '.free'],
    ],
    ['a table inside a value', ['.for 1 600 HSET h f$i v', 'HSCAN h 0 COUNT 2', 'HGET h f1', 'DEL h', 'SWAPDB 0 1']],
    [
      'odd keys and far deadlines',
      ['SET "" ""', 'SET "\\x00\\xff" x', 'PEXPIREAT "" 9223372036854775807', 'MOVE "" 3', '.advance 8000h'],
    ],
    ['random eviction', ['.fill 9', 'CONFIG SET maxmemory-policy allkeys-random maxmemory 1', 'SET a 1']],
    ['waiting clients', ['BLPOP q 1', '.client 2', 'MONITOR', '.client 3', 'HELLO 3', 'LPUSH q x', 'SHUTDOWN', 'PING']],
    [
      'a cluster without slots',
      ['.cluster 2', 'CLUSTER FLUSHSLOTS', 'GET a', 'SCAN 0', 'CLUSTER RESET HARD', '.node 2', 'SET a 1', 'SCAN 0'],
    ],
  ])('every step can be drawn of %s', async (_, lines) => {
    const page = await open(await linkTo(lines));
    expect(await page.getByRole('alert').innerText()).toBe('');
    const faulty = await page.getByRole('slider').evaluate(async (scrubber) => {
      const found = [];
      for (let position = 0; position <= scrubber.max; position++) {
        scrubber.value = position;
        scrubber.dispatchEvent(new Event('input'));
        await new Promise((resolve) => setTimeout(resolve));
        found.push(...(document.querySelector('.stage').textContent.match(/.*(NaN|undefined|Infinity|∞).*/g) ?? []));
      }
      return found;
    });
    expect(faulty).toEqual([]);
  });

  test('markup in a key, a value or a line stays text', async () => {
    const key = '<img src=x onerror=alert(1)>';
    const page = await open(await linkTo(crowded(key)));
    for (const name of [
      'Hash table',
      'Deadlines',
      'Lazy-free queue',
      'Eviction',
      'What happened',
      'Steps',
      'Console',
    ]) {
      await expectText(panel(page, name), key);
    }
    await enter(page, '.cluster 2', `GET '${key}'`, key);
    await expectText(panel(page, 'Console'), "unknown command '<img'");
    expect(await page.locator('img').count()).toBe(0);
  });

  test.each([
    ['light', PROJECTOR],
    ['dark', PROJECTOR],
    ['light', { width: 1024, height: 768 }],
    ['dark', PHONE],
    ['light', { width: 320, height: 568 }],
  ])('every panel passes axe and fits, in %s at %j', async (colorScheme, viewport) => {
    const page = await open('', { colorScheme, viewport, reducedMotion: 'reduce' });
    await expectAccessible(page);
    await page.goto(page.url() + (await linkTo(crowded('a-long-key-'.repeat(20)))));
    await panel(page, 'Eviction').waitFor();
    await press(page, 'Back');
    await expectAccessible(page);
    await expectNoSidewaysScroll(page);
  });

  test('the theme follows the system, and a button overrides it', async () => {
    const page = await open('', { colorScheme: 'dark' });
    const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    expect(await background()).toBe('rgb(17, 21, 27)');
    await press(page, 'Light');
    await expect.poll(background).toBe('rgb(243, 244, 246)');
  });
});
