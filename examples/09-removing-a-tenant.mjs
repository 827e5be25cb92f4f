// Two ways to remove one tenant from a cluster: by pattern, which scans, and from an index, which does not.
import { createCluster } from 'keyspace-engine';
import { deleteByPattern, escapePattern } from 'keyspace-engine/maintenance';

const cluster = createCluster();
const redis = cluster.connect();

// The closing colon keeps acme apart from acme-labs. The hash tag puts a tenant's keys in one slot with their index.
const prefixOf = (tenant) => `tenant:{${tenant}}:`;
const indexOf = (tenant) => `${prefixOf(tenant)}index`;

/** One script, so that no key exists without its entry in the index. */
function save(tenant, name, value) {
  const script = "redis.call('SET', KEYS[1], ARGV[1]) return redis.call('SADD', KEYS[2], KEYS[1])";
  redis.call('EVAL', script, 2, prefixOf(tenant) + name, indexOf(tenant), value);
}

/** Its work grows with the tenant and not with the keyspace. Stopped halfway, it can be run again. */
function removeByIndex(tenant) {
  let deleted = 0;
  for (;;) {
    const keys = redis.call('SRANDMEMBER', indexOf(tenant), 100);
    if (keys.length === 0) return deleted;
    deleted += redis.call('UNLINK', ...keys);
    redis.call('SREM', indexOf(tenant), ...keys);
  }
}

const admins = cluster.nodes.map((node) => node.connect());
const total = (count) => admins.reduce((sum, admin) => sum + count(admin), 0);

function report(outcome) {
  const scans = total((admin) => Number(/cmdstat_scan:calls=(\d+)/.exec(admin.call('INFO', 'commandstats'))?.[1] ?? 0));
  console.log(`${outcome}; ${scans} SCAN calls; ${total((admin) => admin.dbsize())} keys in the cluster`);
  for (const admin of admins) admin.call('CONFIG', 'RESETSTAT');
}

for (const tenant of ['acme', 'acme-labs', 'globex']) for (let i = 0; i < 1000; i++) save(tenant, `user:${i}`, 'x');
report('Three tenants');

const pattern = `${escapePattern(prefixOf('acme'))}*`;
report(`A dry run matches ${(await deleteByPattern(cluster, pattern, { dryRun: true })).matched}`);
report(`acme by pattern: ${(await deleteByPattern(cluster, pattern)).deleted} deleted, its index among them`);
report(`globex by index: ${removeByIndex('globex')} deleted, and the empty index went by itself`);
