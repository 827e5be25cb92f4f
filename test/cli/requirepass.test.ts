import { spawn } from 'node:child_process';
import { once } from 'node:events';
import Redis from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { CLI } from './keyspace.js';

test('serve --requirepass asks for the password, and does not print it', async () => {
  const child = spawn(process.execPath, [...CLI, 'serve', '--port', '0', '--requirepass', 'two wörds']);
  onTestFinished(() => void child.kill());
  const banner = String(await once(child.stdout, 'data'));
  expect(banner).not.toContain('wörds');
  const [url] = /redis:\/\/127\.0\.0\.1:\d+/.exec(banner);
  const [stranger, owner] = [undefined, 'two wörds'].map((password) =>
    new Redis(url, { password, retryStrategy: null }).on('error', () => {}),
  );
  expect((await once(stranger, 'error'))[0].message).toContain('NOAUTH');
  expect(await owner.ping()).toBe('PONG');
});
