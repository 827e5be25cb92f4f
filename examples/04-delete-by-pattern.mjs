// How long another client has to wait while half of a million keys are found and deleted.
// The server and the pinging client have threads of their own, so the waits are the server's doing.
import { once } from 'node:events';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { Redis } from 'ioredis';
import { createEngine } from 'keyspace-engine';
import { listen } from 'keyspace-engine/node';

async function serve() {
  const engine = createEngine();
  const redis = engine.connect();
  for (let i = 0; i < 500_000; i++) redis.mset({ [`cache:${i}`]: 'x', [`order:${i}`]: 'x' });
  parentPort.postMessage((await listen(engine)).url);
}

/** Pings without pause, and answers each message with the worst wait since the one before. */
async function ping(url) {
  const redis = new Redis(url);
  let worst = 0;
  await redis.ping();
  parentPort.on('message', async () => {
    await redis.ping();
    parentPort.postMessage(worst);
    worst = 0;
  });
  for (;;) {
    const start = performance.now();
    await redis.ping();
    worst = Math.max(worst, performance.now() - start);
  }
}

async function compare() {
  const server = new Worker(new URL(import.meta.url), { workerData: { role: 'server' } });
  const [url] = await once(server, 'message');
  const pinger = new Worker(new URL(import.meta.url), { workerData: { role: 'pinger', url } });
  const worstWait = async () => {
    pinger.postMessage('report');
    const [ms] = await once(pinger, 'message');
    return `the other client's worst wait was ${ms.toFixed(1)} ms`;
  };
  const redis = new Redis(url);
  console.log(`${await redis.dbsize()} keys`);
  await worstWait();

  const found = await redis.keys('cache:*');
  console.log(`KEYS found ${found.length}; ${await worstWait()}`);

  let deleted = 0;
  for await (const keys of redis.scanStream({ match: 'cache:*', count: 1000 })) {
    if (keys.length > 0) deleted += await redis.unlink(keys);
  }
  console.log(`SCAN and UNLINK deleted ${deleted}; ${await worstWait()}`);
  console.log(`${await redis.dbsize()} keys left`);

  redis.disconnect();
  await pinger.terminate();
  await server.terminate();
}

if (isMainThread) await compare();
else if (workerData.role === 'server') await serve();
else await ping(workerData.url);
