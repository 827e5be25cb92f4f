import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { lessons } from '../../src/lab/index.js';
import { type ServedLab, serveLab } from './browser.js';

let lab: ServedLab;
beforeAll(async () => {
  lab = await serveLab();
});
afterAll(() => lab.stop());

test('keyspace lab serves the page and all that it links to, on loopback', async () => {
  expect(new URL(lab.url).hostname).toBe('127.0.0.1');
  const html = await (await fetch(`${lab.url}?from=a-slide`)).text();
  const linked = [...html.matchAll(/(?:href|src)="(?!data:)(.*?)"/g)].map(([, path]) => path);
  expect(linked).toEqual(['lab.css', 'lab.js']);
  const sources = lessons.flatMap((lesson) => lesson.sources.map((path) => `source/${path}.html`));
  for (const path of [...linked, ...sources]) {
    expect(await (await fetch(lab.url + path)).text()).toBe(readFileSync(`dist/page/${path}`, 'utf8'));
  }
});

test('it serves nothing else', async () => {
  for (const path of ['cli.js', '..%2Fcli.js', 'source']) expect((await fetch(lab.url + path)).status).toBe(404);
  expect((await fetch(lab.url, { method: 'POST' })).status).toBe(405);
});

test('a port in use gets a message of one line', async () => {
  const second = promisify(execFile)(process.execPath, ['dist/cli.js', 'lab', '--port', new URL(lab.url).port]);
  await expect(second).rejects.toMatchObject({ code: 1, stderr: expect.stringMatching(/^.*in use.*\n$/) });
});

test('the view library comes with its licence, and is no dependency of the package', async () => {
  const notices = await (await fetch(`${lab.url}NOTICES.txt`)).text();
  expect(notices).toMatch(/== preact \S+ ==\s+The MIT License/);
  expect(notices).toContain('== luaparse ');
  expect(JSON.parse(readFileSync('package.json', 'utf8')).dependencies).not.toHaveProperty('preact');
});

test('Ctrl-C ends it cleanly', async () => {
  expect(await (await serveLab()).stop()).toEqual([0, null]);
});
