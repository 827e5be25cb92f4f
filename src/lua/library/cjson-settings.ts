/** A table whose metatable has this field is encoded as an array, even when empty. */
export const ARRAY_MARK = '__is_cjson_array';

export interface JsonSettings {
  /** An array is too sparse once its last index passes both `sparseSafe` and `sparseRatio` times its item count. */
  sparseRatio: number;
  sparseSafe: number;
  /** Encode such an array as an object, where otherwise it is an error. */
  convertsSparse: boolean;
  encodeDepth: number;
  decodeDepth: number;
  precision: number;
  /** Give decoded arrays a metatable with ARRAY_MARK. */
  marksArrays: boolean;
  /** Has no effect on any result. */
  keepsBuffer: boolean;
  encodesInvalidNumbers: boolean | 'null';
  decodesInvalidNumbers: boolean;
}

export function defaultJsonSettings(): JsonSettings {
  return {
    sparseRatio: 2,
    sparseSafe: 10,
    convertsSparse: false,
    encodeDepth: 1000,
    decodeDepth: 1000,
    precision: 14,
    marksArrays: false,
    keepsBuffer: true,
    encodesInvalidNumbers: false,
    decodesInvalidNumbers: true,
  };
}
