import { CommandTable, type LazyFamily } from '../server/declarations/command-table.js';
import { aclFamily } from './acl/index.js';
import { debugCommand } from './admin/debug/index.js';
import { adminFamily } from './admin/index.js';
import { infoCommand } from './admin/info/index.js';
import { bitmapFamily } from './bitmaps/index.js';
import { clientFamily } from './clients/index.js';
import { clusterFamily } from './cluster/index.js';
import { connectionFamily } from './connection/index.js';
import { databaseFamily } from './databases/index.js';
import { dumpFamily, persistenceFamily } from './dumps/index.js';
import { geoFamily } from './geo/index.js';
import { hashFamily } from './hashes/index.js';
import { hyperLogLogFamily } from './hyperloglog/index.js';
import { keyFamily } from './keys/index.js';
import { listFamily } from './lists/index.js';
import { pubSubFamily } from './pubsub/index.js';
import { replicationFamily } from './replication/index.js';
import { scriptingFamily } from './scripting/index.js';
import { setFamily } from './sets/index.js';
import { sortFamily } from './sort/index.js';
import { sortedSetFamily } from './sorted-sets/index.js';
import { streamFamily } from './streams/index.js';
import { stringFamily } from './strings/index.js';
import { rareStringFamily } from './strings/rare.js';
import { trackingFamily } from './tracking/index.js';
import { transactionFamily } from './transactions/index.js';

/**
 * The built-in families. Each pattern matches its family's commands, and a test says if one does not. It may match other
 * names too, at the cost of loading the family for nothing.
 */
export const FAMILIES: readonly LazyFamily[] = [
  {
    names: /^(?:del|unlink|exists|touch|type|move|copy|p?ttl|persist|keys|scan|randomkey|object)$|^rename|^p?expire/,
    load: () => keyFamily,
  },
  { names: /^flush|^dbsize|^swapdb/, load: () => databaseFamily },
  { names: /^(?:ping|echo|select|auth|hello|reset|quit)$/, load: () => connectionFamily },
  { names: /^(?:multi|exec|discard|watch|unwatch)$/, load: () => transactionFamily },
  { names: /^[mp]?[gs]et(?!bit)|^incr(?!ex)|^decr|^(?:digest|delex|substr|strlen|append)$/, load: () => stringFamily },
  { names: /^(?:increx|lcs)$/, load: () => rareStringFamily },
  { names: /^bit|bit$/, load: () => bitmapFamily },
  { names: /^pf/, load: () => hyperLogLogFamily },
  { names: /^h(?!ello|otkeys)/, load: () => hashFamily },
  { names: /^b?l(?!a|cs|ol)|^b?rp/, load: () => listFamily },
  { names: /^s(?:add|rem|m|card|is|scan|pop|rand|inter|union|diff)/, load: () => setFamily },
  { names: /^sort/, load: () => sortFamily },
  { names: /^b?z/, load: () => sortedSetFamily },
  { names: /^geo/, load: () => geoFamily },
  { names: /^x/, load: () => streamFamily },
  { names: /subscribe$|^s?pub/, load: () => pubSubFamily },
  { names: /^client$/, load: () => trackingFamily },
  { names: /^client$/, load: () => clientFamily },
  {
    names: /^(?:config|time|lastsave|lolwut|module|memory|command|monitor|slowlog|latency|hotkeys)$/,
    load: () => adminFamily,
  },
  { names: /^info$/, load: () => ({ group: 'server', commands: [infoCommand] }) },
  { names: /^debug$/, load: () => ({ group: 'server', commands: [debugCommand] }) },
  { names: /^eval|^script|^fcall|^function/, load: () => scriptingFamily },
  { names: /^acl$/, load: () => aclFamily },
  { names: /^(?:cluster|asking|readonly|readwrite)$/, load: () => clusterFamily },
  { names: /^(?:dump|restore|migrate)$/, load: () => dumpFamily },
  { names: /^(?:save|bgsave|bgrewriteaof|shutdown|restore-asking)$/, load: () => persistenceFamily },
  { names: /^repl|^wait|^(?:slaveof|role|failover|p?sync)$/, load: () => replicationFamily },
];

let table: CommandTable | undefined;

/** The built-in commands. The table is built for the first engine and shared by the rest. */
export function commandTable(): CommandTable {
  table ??= new CommandTable(FAMILIES);
  return table;
}
