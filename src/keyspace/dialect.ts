import type { Bytes } from '../base/bytes.js';
import type { StreamProgress } from '../values/stream/progress.js';
import type { EmbeddingRule } from '../values/string/string.js';

/**
 * What other servers do differently, too deep inside a command for a profile to change it from outside. The code asks
 * for a behaviour by its name here, and never for a version. Redis 8.8 has none of them.
 */
export interface Dialect {
  /** Which strings have the encoding `embstr`. */
  readonly isEmbedded?: EmbeddingRule;
  /** SET with a deadline in the past stores the key, and leaves it to expire. */
  readonly storesExpiredKeys?: boolean;
  /** The encoding follows what a value holds, and not how much one command might add. */
  readonly ignoresSizeHints?: boolean;
  /** A list's element gets a node to itself only from this length on, and not as soon as it overfills one. */
  readonly plainNodeThreshold?: number;
  /** A small sorted set tells a score of -0 from 0, as a large one does. */
  readonly packsNegativeZero?: boolean;
  /** A command that gives a key or a field a deadline in the past makes it expire, where Redis deletes it. */
  readonly expiresPastDeadlines?: boolean;
  /** To client tracking, a key that a past deadline deletes is the command's own write, and no expiry. */
  readonly ownsPastDeadlines?: boolean;
  /** MSETEX sends `set` before `expire`, as SET does. */
  readonly announcesSetFirst?: boolean;
  /** A read that meets a dead field does not remove it. */
  readonly leavesDeadFields?: boolean;
  /** A hash becomes a table when one of its fields gets a deadline. */
  readonly packsNoFieldDeadlines?: boolean;
  /** ACL has the rules `db=`, `alldbs` and `resetdbs`. */
  readonly hasDatabaseRules?: boolean;
  /** A user's rules list `sanitize-payload` only once it has been asked for, or after `reset`. */
  readonly omitsDefaultSanitizing?: boolean;
  /** An ACL rule that opens a selector drops an earlier one that is still open. */
  readonly reopensSelectors?: boolean;
  /** A denial uses up an id of ACL LOG, even while the log may hold no entries. */
  readonly numbersUnloggedDenials?: boolean;
  /** ACL does not ask which keys SORT's patterns may reach. */
  readonly trustsSortPatterns?: boolean;
  /** A geo search takes a coarser grid by the distance to the neighboring cells' far edges, not by its bounds. */
  readonly coarsensByDistance?: boolean;
  /** ZADD picks the encoding by its longest member, even if that one is not added. */
  readonly weighsEveryMember?: boolean;
  /** In a skiplist, a negative offset of LIMIT counts from the end of the range. */
  readonly takesNegativeOffsets?: boolean;
  /** SUNSUBSCRIBE is routed by its channels, like SSUBSCRIBE. */
  readonly routesUnsubscribing?: boolean;
  /** The requests in which a cluster sees no keys, so that any node runs them. */
  readonly goesUnrouted?: (commandName: string, argv: readonly Bytes[]) => boolean;
  /** A node lists and counts the keys that it holds in slots that it does not serve. */
  readonly listsForeignKeys?: boolean;
  /** That the first key's slot has no owner is told before that the keys are in several slots. */
  readonly checksOwnerFirst?: boolean;
  /** While a slot migrates, a request gets ASK if any of its keys has left, and not TRYAGAIN. */
  readonly asksForSplitKeys?: boolean;
  /** The slow log gives a script's calls the address and name of the client that ran the script. */
  readonly logsScriptsCaller?: boolean;
  /** The reads whose keys client tracking does not remember. */
  readonly goesUntracked?: (commandName: string, argv: readonly Bytes[]) => boolean;
  /** When a script reads, client tracking remembers the keys that it declared, and not those that it read. */
  readonly tracksDeclaredKeys?: boolean;
  /** A tracking client hears at once of a key that its own command makes expire or evicts, even under NOLOOP. */
  readonly invalidatesExpiryAtOnce?: boolean;
  /** CLIENT REPLY silences messages too. */
  readonly mutesPushes?: boolean;
  /** SCAN with TYPE leaves a dead key of another type where it is. */
  readonly scansTypeFirst?: boolean;
  /** How SORT reads a weight; undefined if it is no number. */
  readonly parseSortWeight?: (text: Bytes) => number | undefined;
  /** XGROUP takes an ENTRIESREAD above the number of entries ever added, which makes the lag negative. */
  readonly trustsEntriesRead?: boolean;
  /** To XREAD, `+` is the last id that was given out, even if that entry has been deleted. */
  readonly takesPlusForLastId?: boolean;
  /** How a consumer group counts what it has read. */
  readonly streamProgress?: StreamProgress;
  /** A read or a claim that gets nothing neither creates its consumer nor counts as having seen it. */
  readonly ignoresIdleConsumers?: boolean;
  /** A pending entry that has been deleted is claimed like any other, and stays pending. */
  readonly claimsDeletedEntries?: boolean;
  /** A key that had expired before WATCH counts as changed, like one that expires afterwards. */
  readonly watchesExpiredKeys?: boolean;
  /** A blocked client keeps its place in line until it is served, with no new look at permissions, slot, memory or tracking. */
  readonly admitsOnlyOnce?: boolean;
  /** The append-only log is one file, with no folder and no manifest. */
  readonly keepsOneLogFile?: boolean;
  /** A message that a client's own command causes is sent ahead of that command's reply. */
  readonly pushesBeforeReplying?: boolean;
}
