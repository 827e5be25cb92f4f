import { inheritAtFirstUse } from '../lazy-prototype.js';
import { addBundledMethods, type BundledCommands } from '../module-methods.js';
import { CommandSender, mixIn } from '../sender.js';
import { AclCommands } from './acl.js';
import { AdminCommands } from './admin.js';
import { BitmapCommands } from './bitmaps.js';
import { ClientCommands } from './clients.js';
import { ClusterCommands } from './cluster.js';
import { ConnectionCommands } from './connection.js';
import { DatabaseCommands } from './databases.js';
import { DumpCommands } from './dumps.js';
import { GeoCommands } from './geo.js';
import { HashCommands } from './hashes.js';
import { HyperLogLogCommands } from './hyperloglog.js';
import { KeyCommands } from './keys.js';
import { ListCommands } from './lists.js';
import { PubSubCommands } from './pubsub.js';
import { ScriptingCommands } from './scripting.js';
import { SetCommands } from './sets.js';
import { SortCommands } from './sort.js';
import { SortedSetCommands } from './sorted-sets.js';
import { StreamCommands } from './streams.js';
import { StringCommands } from './strings.js';
import { TrackingCommands } from './tracking.js';

/** A typed method for every command, shared by clients and transactions. */
export interface Commands<T, Q>
  extends KeyCommands<T, Q>,
    DatabaseCommands<T, Q>,
    ConnectionCommands<T, Q>,
    StringCommands<T, Q>,
    BitmapCommands<T, Q>,
    HyperLogLogCommands<T, Q>,
    HashCommands<T, Q>,
    ListCommands<T, Q>,
    SetCommands<T, Q>,
    SortCommands<T, Q>,
    SortedSetCommands<T, Q>,
    GeoCommands<T, Q>,
    StreamCommands<T, Q>,
    PubSubCommands<T, Q>,
    TrackingCommands<T, Q>,
    ClientCommands<T, Q>,
    AdminCommands<T, Q>,
    ScriptingCommands<T, Q>,
    AclCommands<T, Q>,
    ClusterCommands<T, Q>,
    DumpCommands<T, Q>,
    BundledCommands<T, Q> {}

export abstract class Commands<T, Q> extends CommandSender<T, Q> {}

// V8 takes six times as long to add some hundreds of methods to a class's prototype as to an object that becomes one.
const usual = Object.create(null);
mixIn({ prototype: usual }, [
  KeyCommands,
  DatabaseCommands,
  ConnectionCommands,
  StringCommands,
  HashCommands,
  ListCommands,
  SetCommands,
  SortedSetCommands,
]);

// Two thirds of the methods are for features that few tests use. They are loaded when a client is first asked for a name
// that it lacks.
inheritAtFirstUse(usual, CommandSender.prototype, (prototype) => {
  mixIn({ prototype }, [
    BitmapCommands,
    HyperLogLogCommands,
    SortCommands,
    GeoCommands,
    StreamCommands,
    PubSubCommands,
    TrackingCommands,
    ClientCommands,
    AdminCommands,
    ScriptingCommands,
    AclCommands,
    ClusterCommands,
    DumpCommands,
  ]);
  addBundledMethods({ prototype });
});
Object.setPrototypeOf(Commands.prototype, usual);
