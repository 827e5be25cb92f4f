import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeLink } from '../../page/link.js';
import { BROWSER, enter, press } from './browser.js';
import { chains, expectText, panel, useLab } from './fixture.js';
import { IN_A_LESSON, MOVING_BUCKET } from './stored-links.js';

describe.runIf(BROWSER)('sharing the page, in Chromium', () => {
  const open = useLab();
  const picture = (page) => page.locator('main').innerText();

  async function expectMovingBucket(page) {
    await expectText(page.locator('.now'), 'GET apple');
    expect(await chains(page)).toEqual([[], [], ['plum'], []]);
    expect(await chains(page, 'target')).toEqual([[], ['fig'], [], ['pear'], [], ['apple'], [], ['lime']]);
  }

  test('stored links open', async () => {
    await expectMovingBucket(await open(`#${MOVING_BUCKET}`));
    expect(await chains(await open(`#${IN_A_LESSON}`))).toEqual([[], ['pear'], ['apple'], []]);
  });

  test('a copied link replays the same picture, chance and time included, and so does a reload', async () => {
    const page = await open('', { permissions: ['clipboard-read', 'clipboard-write'] });
    await enter(page, '.fill 20', 'SET "ключ 🔑" x EX 9', '.advance 1s', 'RANDOMKEY', 'TIME', '.next COUNT 3');
    for (const button of ['Back', 'Back', 'Copy link']) await press(page, button);
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    const shown = await picture(page);
    expect(await picture(await open(await page.evaluate(() => navigator.clipboard.readText())))).toBe(shown);
    await page.reload();
    await expect.poll(() => picture(page), { timeout: 20_000 }).toBe(shown);
  });

  test("the address follows a lesson, and the browser's Back returns to it", async () => {
    const page = await open('#lesson=ttl');
    for (const button of ['Just show me', 'Step', 'Copy link']) await press(page, button);
    await page.waitForURL(/#v1\./);
    const shown = await picture(page);
    await press(page, 'Lessons');
    await page.getByRole('navigation').waitFor();
    await page.goBack();
    await expect.poll(() => picture(page), { timeout: 20_000 }).toBe(shown);
  });

  test.each(['Cursor', '3'])('a link to lesson %s opens it, as keyspace explain does', async (name) => {
    await expectText((await open(`#lesson=${name}`)).locator('.lesson h2'), 'Why the cursor counts');
  });

  test.each([
    ['cut short', MOVING_BUCKET.slice(0, -9), 'This link is damaged'],
    ['markup', '<img src=x onerror=alert(1)>', 'This link is damaged'],
    ['oversized', `v1.${'A'.repeat(1_000_000)}`, 'This link is too long'],
    ['of a later format', 'v2.abc', 'needs a newer version'],
    ['to no lesson', 'lesson=constructor', 'a lesson that the lab does not have'],
  ])('a link that is %s gets a message, and the lab still works', async (_, link, message) => {
    const page = await open(`#${link}`);
    await expectText(page.getByRole('alert'), message);
    await enter(page, 'PING');
    await expectText(page.locator('.sentence'), 'PONG');
  });

  test('a damaged link pasted over a session leaves the session', async () => {
    const page = await open(`#${MOVING_BUCKET}`);
    await page.goto(page.url().slice(0, -5));
    await expectText(page.getByRole('alert'), 'This link is damaged');
    await expectMovingBucket(page);
  });

  test('a short link to endless steps is stopped', async () => {
    const lines = ['.fill 2000', ...Array(500).fill('.finish')];
    const page = await open(`#${await writeLink({ seed: 1, lines, done: 1, step: 0 })}`);
    await expectText(page.getByRole('alert'), 'the page keeps at most 10,000 steps');
    await expectText(panel(page, 'Console'), 'Ran 2,000 commands');
  });

  test('a session too long for a link says so', async () => {
    const page = await open();
    await enter(page, `SET big ${'x'.repeat(100_000)}`);
    await press(page, 'Copy link');
    await expectText(page.getByRole('alert'), 'too long for a link');
  });

  test('it works from a folder of a plain static host, and goes on with no network', async () => {
    const types = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
    const host = createServer(({ url }, response) => {
      const [, name] = /^\/course\/week-3\/([\w.]+)$/.exec(url) ?? [];
      if (name)
        response.writeHead(200, { 'content-type': types[extname(name)] }).end(readFileSync(`dist/page/${name}`));
      else response.writeHead(404).end();
    });
    await once(host.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void host.close().closeAllConnections());
    const page = await open(`http://127.0.0.1:${host.address().port}/course/week-3/index.html#${MOVING_BUCKET}`);
    await expectMovingBucket(page);
    await page.context().setOffline(true);
    await press(page, 'Lessons');
    await page.getByRole('link', { name: 'hash tags' }).click();
    await expectText(panel(page, 'Slot map'), 'Node 3');
  });

  test('it works from disk', async () => {
    await expectMovingBucket(await open(`${pathToFileURL('dist/page/index.html')}#${MOVING_BUCKET}`));
  });
});
