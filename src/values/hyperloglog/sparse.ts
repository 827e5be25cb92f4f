import { REGISTERS } from './estimator.js';

// The sparse form lists runs of equal registers, each as one of three opcodes:
//   00llllll           1 to 64 zeros
//   01llllll llllllll  1 to 16,384 zeros
//   1rrrrrll           1 to 4 registers of rank 1 to 32
// The same registers can be spelled in several ways, and GET shows which, so edits follow Redis's spelling.

export const HIGHEST_SPARSE_RANK = 32;
const LONGEST_SHORT_ZERO_RUN = 64;
const LONGEST_RANK_RUN = 4;
const LONG_ZEROS = 0x40;
const RANKED = 0x80;
/** After an edit, Redis looks for runs to join only this far from the opcode before it. */
const JOIN_ATTEMPTS = 5;

export function opcodeBytes(body: Uint8Array, at: number): number {
  return (body[at] & 0xc0) === LONG_ZEROS ? 2 : 1;
}

export function runRank(body: Uint8Array, at: number): number {
  return body[at] & RANKED ? ((body[at] >> 2) & 0x1f) + 1 : 0;
}

export function runLength(body: Uint8Array, at: number): number {
  const opcode = body[at];
  if (opcode & RANKED) return (opcode & 3) + 1;
  return (opcode & LONG_ZEROS ? ((opcode & 0x3f) << 8) | (body[at + 1] ?? 0) : opcode) + 1;
}

export function encodeRun(rank: number, length: number): number[] {
  if (length === 0) return [];
  if (rank > 0) return [RANKED | ((rank - 1) << 2) | (length - 1)];
  return length <= LONGEST_SHORT_ZERO_RUN ? [length - 1] : [LONG_ZEROS | ((length - 1) >> 8), (length - 1) & 0xff];
}

/** Raises `registers` to those of `body`. False if its runs do not cover the registers exactly. */
export function mergeSparse(body: Uint8Array, registers: Uint8Array): boolean {
  let register = 0;
  for (let at = 0; at < body.length && register <= REGISTERS; at += opcodeBytes(body, at)) {
    const rank = runRank(body, at);
    const end = register + runLength(body, at);
    if (rank > 0) for (let i = register; i < end; i++) registers[i] = Math.max(registers[i], rank);
    register = end;
  }
  return register === REGISTERS;
}

/** Where a register lies: in the opcode `at`, after `offset` others of that run. */
export interface SparsePlace {
  at: number;
  offset: number;
  /** The opcode before, or the first one. */
  previous: number;
}

export function locate(body: Uint8Array, register: number): SparsePlace | undefined {
  let offset = register;
  for (let at = 0, previous = 0; at < body.length; previous = at, at += opcodeBytes(body, at)) {
    const length = runLength(body, at);
    if (offset < length) return { at, offset, previous };
    offset -= length;
  }
  return undefined;
}

/** The opcodes that replace a run when one of its registers takes a new rank. */
export function splitRun(body: Uint8Array, { at, offset }: SparsePlace, rank: number): number[] {
  const oldRank = runRank(body, at);
  return encodeRun(oldRank, offset).concat(encodeRun(rank, 1), encodeRun(oldRank, runLength(body, at) - offset - 1));
}

/** Joins neighbouring runs of one rank, starting at an opcode. Returns the body's new length. */
export function joinRuns(body: Uint8Array, from: number): number {
  let end = body.length;
  for (let at = from, attempt = 0; at + 1 < end && attempt < JOIN_ATTEMPTS; attempt++) {
    const rank = runRank(body, at);
    const joined = runLength(body, at) + runLength(body, at + 1);
    if (rank > 0 && rank === runRank(body, at + 1) && joined <= LONGEST_RANK_RUN) {
      body.set(encodeRun(rank, joined), at);
      body.copyWithin(at + 1, at + 2, end--);
    } else at += opcodeBytes(body, at);
  }
  return end;
}
