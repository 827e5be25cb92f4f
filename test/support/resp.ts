/** A reply reader that shares no code with the engine, so that one's fault cannot hide in the other. */

/** One RESP value as it was on the wire. `type` is its first byte; strings have one character for each byte. */
export interface Frame {
  readonly type: string;
  /** The content of a scalar. Absent from `$-1`, `*-1` and aggregates. */
  readonly text?: string;
  /** The content of an aggregate. A map has keys and values in turn; an attribute (`|`) ends with its reply. */
  readonly items?: readonly Frame[];
}

export type Plain = string | number | bigint | boolean | null | Plain[];

export function encodeCommand(argv: readonly string[]): string {
  let bytes = `*${argv.length}\r\n`;
  for (const argument of argv) bytes += `$${argument.length}\r\n${argument}\r\n`;
  return bytes;
}

export class FrameReader {
  #bytes = '';
  #offset = 0;

  /** Takes more bytes and returns the frames that they complete. */
  read(bytes: string): Frame[] {
    this.#bytes += bytes;
    const frames: Frame[] = [];
    let consumed = 0;
    for (let frame = this.#frame(); frame; frame = this.#frame()) {
      frames.push(frame);
      consumed = this.#offset;
    }
    this.#bytes = this.#bytes.slice(consumed);
    this.#offset = 0;
    return frames;
  }

  #frame(): Frame | undefined {
    const end = this.#bytes.indexOf('\r\n', this.#offset);
    if (end < 0) return undefined;
    const type = this.#bytes[this.#offset];
    const text = this.#bytes.slice(this.#offset + 1, end);
    this.#offset = end + 2;
    if ('+-:,(#_'.includes(type)) return { type, text };
    if (!'$=!*~>%|'.includes(type) || !/^(-1|0|[1-9]\d*)$/.test(text)) {
      throw new Error(`Not RESP: ${JSON.stringify(type + text)}`);
    }
    const length = Number(text);
    if (length < 0) return { type };
    if ('$=!'.includes(type)) return this.#blob(type, length);
    return this.#aggregate(type, type === '%' ? 2 * length : type === '|' ? 2 * length + 1 : length);
  }

  #blob(type: string, length: number): Frame | undefined {
    const start = this.#offset;
    this.#offset += length + 2;
    if (this.#offset > this.#bytes.length) return undefined;
    if (!this.#bytes.startsWith('\r\n', start + length)) throw new Error('Not RESP: a string outruns its length');
    return { type, text: this.#bytes.slice(start, start + length) };
  }

  #aggregate(type: string, count: number): Frame | undefined {
    const items: Frame[] = [];
    while (items.length < count) {
      const item = this.#frame();
      if (!item) return undefined;
      items.push(item);
    }
    return { type, items };
  }
}

export function isError(frame: Frame): boolean {
  return frame.type === '-' || frame.type === '!';
}

/** A frame without its wire types. A map is a flat array and a double is its text, as in RESP2. */
export function plain({ type, text, items }: Frame): Plain {
  if (items) return items.map(plain);
  if (text === undefined || type === '_') return null;
  if (type === ':') return Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
  if (type === '#') return text === 't';
  return type === '=' ? text.slice('txt:'.length) : text;
}

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', "'": "\\'" };

function escapeByte(byte: string): string {
  return ESCAPES[byte] ?? `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`;
}

/** A byte string as a JavaScript literal. */
export function literal(bytes: string): string {
  return `'${bytes.replace(/[^\x20-\x7e]|['\\]/g, escapeByte)}'`;
}

/** One line that keeps every wire type apart: `'bulk'`, `+status`, `:1`, `,1.5`, `$-1`, `*-1`, `_`, `~[set]`. */
export function show({ type, text, items }: Frame): string {
  if (items) return `${type === '*' ? '' : type}[${items.map(show).join(' ')}]`;
  if (text === undefined) return `${type}-1`;
  if (type === '$') return literal(text);
  return type + text.replace(/[^\x20-\x7e]|\\/g, escapeByte);
}
