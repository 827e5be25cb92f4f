import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';
import { adaptIoredis } from '../../src/node/ioredis-adapter.js';
import { adaptNodeRedis } from '../../src/node/node-redis-adapter.js';
import { forbidNetwork, IOREDIS, NODE_REDIS } from './clients.js';

forbidNetwork();

function setUp() {
  const engine = createEngine({ config: { requirepass: 'root' } });
  const admin = engine.connect();
  admin.auth('root');
  admin.aclSetuser('shop', ['on', '>secret', '~shop:*', '+@all']);
  return { engine, admin };
}

describe.each(IOREDIS)('$name', ({ real, options }) => {
  const Redis = adaptIoredis(real);

  test('logs in by options and by URL, and again after a reconnect', async () => {
    const { engine, admin } = setUp();
    expect(await new Redis({ ...options, engine, password: 'root' }).acl('WHOAMI')).toBe('default');
    const shop = new Redis('redis://shop:secret@localhost', { ...options, engine, retryStrategy: () => 0 });
    expect(await shop.set('shop:1', 'x')).toBe('OK');
    admin.clientKill({ user: 'shop' });
    await once(shop, 'ready');
    await expect(shop.get('other')).rejects.toThrow('NOPERM');
    expect(await shop.duplicate().acl('WHOAMI')).toBe('shop');
  });

  test.each([
    ['wrong', 'WRONGPASS'],
    [undefined, 'NOAUTH'],
  ])('with the password %s, reports %s', async (password, code) => {
    const redis = new Redis({ ...options, engine: setUp().engine, password, retryStrategy: null });
    const [error] = await once(
      redis.on('error', () => {}),
      'error',
    );
    expect(error.message).toContain(code);
  });

  test("seeds data whatever the default user's rights", async () => {
    const { engine, admin } = setUp();
    admin.aclSetuser('default', '-@all');
    const shop = new Redis({ ...options, engine, username: 'shop', password: 'secret', data: { 'shop:1': 'x' } });
    expect(await shop.get('shop:1')).toBe('x');
  });
});

describe.each(NODE_REDIS)('$name', ({ real, options }) => {
  const connect = (more) =>
    adaptNodeRedis(real)
      .createClient({ ...options, engine: setUp().engine, ...more })
      .on('error', () => {})
      .connect();

  test('logs in by options and by URL', async () => {
    const admin = await connect({ password: 'root' });
    expect(await admin.aclGetUser('shop')).toMatchObject({ keys: '~shop:*', commands: '+@all' });
    const shop = await connect({ url: 'redis://shop:secret@localhost' });
    await expect(shop.get('other')).rejects.toThrow('NOPERM');
    expect(await shop.aclLog()).toMatchObject([{ reason: 'key', object: 'other', username: 'shop' }]);
  });

  test('reports a wrong password', async () => {
    await expect(connect({ password: 'wrong', socket: { reconnectStrategy: false } })).rejects.toThrow('WRONGPASS');
  });
});
