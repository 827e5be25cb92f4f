// One hash tag for every cart silences CROSSSLOT by sending all carts to one node. A tag for each user spreads them.
import { createCluster } from 'keyspace-engine';
import { audit } from 'keyspace-engine/maintenance';

for (const keyOf of [(user) => `{shop}:cart:${user}`, (user) => `shop:cart:{${user}}`]) {
  const cluster = createCluster();
  const redis = cluster.connect();
  for (let user = 0; user < 3000; user++) redis.hset(keyOf(user), { item: 1 });

  const { findings } = await audit(cluster);
  console.log(
    `${keyOf('<user>')} puts ${cluster.nodes.map((node) => node.connect().dbsize()).join(', ')} keys on the nodes`,
  );
  console.log(`  ${findings.map(({ kind, message }) => `${kind}: ${message}`).join('; ') || 'no findings'}`);
}
