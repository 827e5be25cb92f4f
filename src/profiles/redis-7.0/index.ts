import { DUMP_FORMATS } from '../../rdb/dump-formats.js';
import type { Profile } from '../profile.js';
import { redis72 as base } from '../redis-7.2/index.js';
import * as acl from './acl.js';
import * as admin from './admin.js';
import * as blocking from './blocking.js';
import * as dataTypes from './data-types.js';
import facts from './facts.json' with { type: 'json' };
import { lua } from './lua.js';
import { streamProgress } from './streams.js';

export const redis70: Profile = {
  ...base,
  name: 'redis-7.0',
  title: 'Redis 7.0',
  base,
  facts,
  dumpFormat: DUMP_FORMATS['redis-7.0'],
  dialect: {
    ...base.dialect,
    lua,
    streamProgress,
    ignoresSizeHints: true,
    ignoresIdleConsumers: true,
    pushesBeforeReplying: true,
    admitsOnlyOnce: true,
    omitsDefaultSanitizing: true,
    reopensSelectors: true,
    tracksDeclaredKeys: true,
  },
  // A set is an intset or a hash table.
  fixedSettings: { 'set-max-listpack-entries': 0, 'set-max-listpack-value': 0 },
  absentOptions: { ...base.absentOptions, '7.2': 'zrank:withscore zrevrank:withscore' },
  overrides: [
    ...base.overrides,
    ...Object.values(dataTypes),
    ...Object.values(blocking),
    ...Object.values(admin),
    ...acl.overrides,
  ],
  differences: {
    ...base.differences,
    aclListing: 'ACL LIST and GETUSER give the rules for commands as they were set. The server recomputes them.',
    ownMessages:
      "A message to the client that caused it comes before EXEC's reply, where the server puts it in the middle. A monitor sees its own command before the reply.",
    frozenTime: 'Time stands still within a transaction, for TTL too.',
    overflow:
      'A time, count or size that overflows 64 bits gets the error of Redis 8.8, and a pattern that nests too deep matches nothing.',
    clusterState:
      'In a cluster `databases` reads 1, shards come in the order of their slots, the state follows a change at once, and losing a slot counts as a change to its watched keys.',
    lua: 'Lua has no `getfenv`, `setfenv` or `newproxy`. Its globals, libraries and their metatables are read-only.',
  },
  refusals: [...base.refusals, acl.denials],
};
