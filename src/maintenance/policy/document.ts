import {
  isAlias,
  isScalar,
  isSeq,
  Lexer,
  type ParsedNode,
  Parser,
  parseDocument,
  type Scalar,
  type YAMLMap,
} from 'yaml';
import { quoted } from './mistake.js';
import { isMapping } from './readers.js';
import { slipAt } from './slips.js';

const DEEPEST = 16;
const MOST_ALIASES = 1000;
const MOST_MERGED_FIELDS = 20_000;
const MERGE = '<<';

/** Where a field's name and its value start in the text. */
export interface Offsets {
  name: number;
  value: number;
}

type Fail = (offset: number, cause: string) => never;

/** Ahead of the parser proper, which recurses. */
function checkDepth(source: string, fail: Fail): void {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source)) {
    Array.from(parser.next(lexeme));
    // The stack also holds the document and the latest scalar.
    if (parser.stack.length > DEEPEST + 2) fail(parser.offset, `nested more than ${DEEPEST} deep`);
  }
}

function scalar({ type, source }: Scalar.Parsed): string | null {
  return type === 'PLAIN' && /^(null|~)$/i.test(source) ? null : source;
}

/**
 * YAML or JSON as plain values that remember their places. A scalar but null stays the text that was typed, and an alias
 * shares its anchor's value, so that nothing is ever expanded.
 */
export class PlacedDocument {
  readonly value: unknown;
  readonly start: number;
  private readonly offsets = new Map<object, Map<string | number, Offsets>>();
  private readonly anchors = new Map<string, unknown>();
  private aliases = 0;
  private mergedFields = 0;
  private readonly fail: Fail;

  constructor(source: string, fail: Fail) {
    this.fail = fail;
    checkDepth(source, fail);
    // The parser's own search for repeated names is quadratic.
    const { contents, errors } = parseDocument(source, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
    for (const { code, pos, message } of errors) {
      fail(
        pos[0],
        code === 'MULTIPLE_DOCS'
          ? 'a second document starts here; a policy is one'
          : (slipAt(source, pos[0]) ?? message),
      );
    }
    this.start = contents?.range[0] ?? 0;
    this.value = this.convert(contents);
  }

  offsetsOf(parent: object, key: string | number): Offsets {
    return this.offsets.get(parent)!.get(key)!;
  }

  private convert(node: ParsedNode | null): unknown {
    if (node === null) return '';
    const at = node.range[0];
    if (isAlias(node)) {
      if (++this.aliases > MOST_ALIASES) this.fail(at, `more than ${MOST_ALIASES} aliases`);
      if (!this.anchors.has(node.source))
        this.fail(at, `no anchor called ${quoted(node.source)} ends before this alias`);
      return this.anchors.get(node.source);
    }
    const value = isScalar(node) ? scalar(node) : isSeq(node) ? this.list(node.items) : this.mapping(node);
    if (node.anchor) this.anchors.set(node.anchor, value);
    return value;
  }

  private list(items: ParsedNode[]): unknown[] {
    const list = items.map((item) => (item.range ? this.convert(item) : this.fail(this.start, 'unsupported tag')));
    this.offsets.set(list, new Map(items.map(({ range }, i) => [i, { name: range[0], value: range[0] }])));
    return list;
  }

  private mapping(node: YAMLMap.Parsed): object {
    const fields: Record<string, unknown> = Object.create(null);
    const offsets = new Map<string, Offsets>();
    const bases: Record<string, unknown>[] = [];
    for (const { key, value } of node.items) {
      const at = (key ?? node).range[0];
      if (!isScalar(key))
        this.fail(at, "a field's name must be plain text. Put quotes around a value that starts with {");
      const name = key.source;
      if (offsets.has(name)) this.fail(at, `${quoted(name)} is given twice`);
      if (name === MERGE) {
        bases.push(...this.bases(value, at));
        continue;
      }
      fields[name] = this.convert(value);
      offsets.set(name, { name: at, value: value?.range[0] ?? at });
    }
    for (const base of bases) {
      for (const name of Object.keys(base)) {
        if (++this.mergedFields > MOST_MERGED_FIELDS) this.fail(node.range[0], 'too many fields are merged');
        if (offsets.has(name)) continue;
        fields[name] = base[name];
        offsets.set(name, this.offsetsOf(base, name));
      }
    }
    this.offsets.set(fields, offsets);
    return fields;
  }

  private bases(node: ParsedNode | null, at: number): Record<string, unknown>[] {
    const bases = [this.convert(node)].flat();
    return bases.every(isMapping) ? bases : this.fail(at, `${MERGE} needs a mapping, or a list of them`);
  }
}
