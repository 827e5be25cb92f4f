/** The differences that hold for every server but Redis 8.8. */
export const SHARED_DIFFERENCES = {
  memory: 'Memory figures are those of Redis 8.8.',
  tables:
    "Hash tables are those of Redis 8.8: their sizes, DEBUG HTSTATS, and the order of members, of Lua's keys and of random picks.",
  documentation: 'HELP and COMMAND DOCS are those of Redis 8.8.',
  effects: "The profile's server can repeat every [effect](replication.md#effects), but may itself send other ones.",
  malformed: 'A few malformed requests get the answer of Redis 8.8, or the same errors in another order.',
  evictedEvent: 'A client whose own command evicts a key gets the `evicted` event before the invalidation.',
  faults:
    "The server's own bugs are left out: crashes, hangs, a second reply to one command, and checks that it fails to make.",
};
