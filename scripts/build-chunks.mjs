// Where the bundles are cut. Paths are under src/, and a file goes to the first chunk that matches it.
import { relative, sep } from 'node:path';

/** What a test file loads before its first connection. The first is the part of the core that the second needs. */
const BEFORE_THE_ENGINE = {
  host: 'base/address base/host-time api/test-run profiles/names bundled/names',
  switch:
    'node/switch/ node/read-bytes node/runners/index node/runners/mocha node/runners/preset node/runners/test-files',
};

/** What leads the switch's first connection to an engine. */
const ROUTES = `
  node/routes node/shared-engines node/node-addresses node/cluster-detection node/host node/races/following`;

/** The few files among the lazy ones that an entry passes on, or that every engine uses as it starts or closes. */
const AT_THE_START = `
  commands/admin/flags commands/dumps/start-up commands/dumps/shutdown commands/replication/service
  modules/catalogue modules/define modules/results
  profiles/catalogue profiles/disabling profiles/redis-8.8/index profiles/redis-8.8/absent-forms
  rdb/dump-formats rdb/format rdb/errors persistence/aof/errors testing/target
  ../node_modules/denque/`;

/**
 * In the CommonJS build, each of these is loaded when a function first uses something in it: see build-lazy.mjs.
 * A family lies with its type of value, so that its commands do not call across chunks.
 */
export const LAZY = {
  client: `
    api/client api/connection api/decode api/sender api/lazy-prototype api/transaction api/scan-iterators api/subscriber
    api/monitoring protocol/any-reply api/commands/index api/commands/keys api/commands/databases api/commands/connection
    api/commands/strings api/commands/hashes api/commands/lists api/commands/sets api/commands/sorted-set*`,
  'more-methods': 'api/commands/ api/module-methods',
  'bundled-methods':
    'bundled/methods bundled/*/methods bundled/bloom/*/methods bundled/bloom/requests bundled/checks bundled/request',
  modules: 'modules/ values/module/ base/exact-text',
  dumps: 'commands/dumps/ persistence/ rdb/ values/types values/*/type values/*/rdb* values/*/fixture server/effects/',
  keys: 'commands/keys/ commands/databases/ commands/transactions/',
  waiting: 'server/blocking/blocking server/transactions/watches server/key-registry server/clients/pause',
  picking: `
    base/glob base/unsigned commands/scanning commands/multi-pop cluster/served-keys
    structures/table-filter structures/sorted-list`,
  'rare-strings':
    'commands/strings/rare commands/strings/bounded-counter commands/strings/lcs base/lcs base/long-double',
  hashes: 'commands/hashes/ values/hash/',
  lists: 'commands/lists/ values/list/',
  sets: 'commands/sets/ values/set/',
  'sorted-sets': 'commands/sorted-sets/ values/sorted-set/ structures/skiplist',
  streams: 'commands/streams/ values/stream/',
  bits: 'commands/bitmaps/ commands/hyperloglog/ values/hyperloglog/ values/bits',
  geo: 'commands/geo/ base/geo* base/rounded-trig',
  sort: 'commands/sort/ base/partial-sort',
  digests: 'base/xxh3 base/murmur commands/scripting/sha1 ../node_modules/@noble/hashes/',
  seldom: `
    server/limits/heap-limit server/limits/memory-limit keyspace/eviction server/observing/monitors
    structures/probe structures/table-view structures/tuned-table structures/dict-options
    server/network/exchanges protocol/format api/restart`,
  slots: 'base/slots',
  parameters: 'settings/other-parameters',
  wasm: '../node_modules/xxhash-wasm/',
  connections: `
    commands/connection/ commands/clients/ commands/tracking/ server/clients/session* server/clients/client-description
    server/clients/idle-timeout protocol/encode protocol/request-parser protocol/inline server/network/`,
  messages: 'commands/pubsub/ server/messages/ api/subscription*',
  notes: 'profiles/notes profiles/facts profiles/options profiles/*/arrivals bundled/absent server/acl/vocabulary',
  acl: 'commands/acl/ server/acl/',
  info: 'commands/admin/info/ commands/admin/memory-figures commands/admin/sampled-timing commands/replication/info replication/history',
  debug: 'commands/admin/debug/',
  admin: 'commands/admin/ server/observing/hot-keys',
  scripting: 'commands/scripting/',
  lua: 'lua/ ../node_modules/luaparse/',
  replication: 'commands/replication/ commands/sentinel/ replication/ sentinel/ api/replica-set',
  cluster: 'commands/cluster/ cluster/ api/cluster*',
  profiles: 'profiles/',
  re2: '../node_modules/re2js/',
  json: 'bundled/json/ ../node_modules/jsonc-parser/',
  bloom: 'bundled/bloom/',
  'time-series': 'bundled/time-series/',
  arrays: 'bundled/arrays/',
  'vector-sets': 'bundled/vector-sets/',
  faults: 'testing/faults/ testing/support testing/added-nodes',
};

/** These functions return undefined for a server that has not used their feature, so a call need not load their chunk. */
export const QUESTIONS = ['memberOf', 'replicationOf', 'groupOf'];

/** The rest of the core is one chunk, so that the speed of a command does not depend on where a bundler would cut. */
const ENGINE = `
  base/ structures/ protocol/ settings/ values/ keyspace/ server/ replication/ lua/ rdb/ persistence/ cluster/ sentinel/
  commands/ modules/ bundled/ profiles/ api/`;

/** The CommonJS build has these inside its chunks. Node takes longer to find a small package than to evaluate it. */
export const PACKAGES_OF_THE_CORE = ['denque', '@noble/hashes', 'xxhash-wasm', 'luaparse'];

export const isOfTheCore = (name) => name === 'engine' || Object.hasOwn(LAZY, name);

/** `paths` has files without their extension, and folders with a `/`. A `*` stands for any part of a name. */
function group([name, paths], index, all) {
  const patterns = paths
    .match(/\S+/g)
    .map((path) => path.replaceAll('*', '[^/]*') + (path.endsWith('/') ? '' : '\\.(?:ts|json)$'));
  const pattern = new RegExp(`^(?:${patterns.join('|')})`);
  const test = (id) => pattern.test(relative('src', id).replaceAll(sep, '/'));
  return { name, test, priority: all.length - index };
}

/** ESM cannot load on demand without `await`, so there the core is whole. */
export const ESM_CHUNKS = { groups: [...Object.entries(BEFORE_THE_ENGINE), ['engine', ENGINE]].map(group) };

const commonJs = [
  ...Object.entries(BEFORE_THE_ENGINE),
  ['routes', ROUTES],
  ['engine', AT_THE_START],
  ...Object.entries(LAZY),
  ['engine', ENGINE],
].map(group);

export const COMMONJS_CHUNKS = {
  includeDependenciesRecursively: false,
  groups: [{ debugName: 'by path', name: (id) => commonJs.find(({ test }) => test(id))?.name }],
};
