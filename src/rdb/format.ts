/** The format that Redis 8.8 writes. */
export const RDB_VERSION = 14;
/** The format of Redis 7.0, the first to pack small values as listpacks. */
export const OLDEST_FILE_VERSION = 10;
export const MAGIC = 'REDIS';
export const VERSION_DIGITS = 4;
export const CHECKSUM_BYTES = 8;

/** The byte before a value. It tells the layout, which follows from the type, the encoding and the release. */
export const TYPE = {
  string: 0,
  setTable: 2,
  hashTable: 4,
  skiplist: 5,
  module: 7,
  intset: 11,
  hashListpack: 16,
  sortedSetListpack: 17,
  quicklist: 18,
  stream70: 19,
  setListpack: 20,
  stream72: 21,
  hashTableWithDeadlines: 24,
  hashListpackWithDeadlines: 25,
  stream86: 26,
  stream88: 27,
  array: 28,
} as const;

/** In a file these bytes stand where a type could, and start a record that is not a key. */
export const OPCODE = {
  slotSizes: 0xf4,
  library: 0xf5,
  draftLibrary: 0xf6,
  moduleState: 0xf7,
  idleTime: 0xf8,
  frequency: 0xf9,
  property: 0xfa,
  databaseSizes: 0xfb,
  deadline: 0xfc,
  database: 0xfe,
  end: 0xff,
} as const;

/** The first byte of a length, or of a string. Below `length14` the byte is the length itself. */
export const PREFIX = {
  length14: 0x40,
  length32: 0x80,
  length64: 0x81,
  int8: 0xc0,
  int16: 0xc1,
  int32: 0xc2,
  compressed: 0xc3,
} as const;
