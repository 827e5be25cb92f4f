export type { Client } from './api/client.js';
export type { AnyReply, Fields } from './api/decode.js';
export { type Clock, createEngine, type Engine, type EngineOptions } from './api/engine.js';
export type { Input, Key } from './api/inputs.js';
export { keySlot } from './api/key-slot.js';
export { type Transaction, TransactionError } from './api/transaction.js';
export { ReplyError } from './base/errors.js';
export type { Int64 } from './base/integers.js';
export { Dict, type DictOptions } from './structures/dict.js';
