// Random Lua, for comparing with Redis.
import fc from 'fast-check';

const oneOf = (words: string) => fc.constantFrom(...words.split(' '));
const joined = (part: fc.Arbitrary<string>, maxLength: number, separator = '') =>
  fc.array(part, { maxLength }).map((parts) => parts.join(separator));
const quoted = (text: string) =>
  `"${text.replace(/[^ -~]|["\\]/g, (byte) => `\\${String(byte.charCodeAt(0)).padStart(3, '0')}`)}"`;

const number = fc.oneof(
  oneOf('1 2 3 7 10 255 0.5 2.5 0.125 1e15 1e-7 123456789.125 4294967296'),
  fc.double({ min: 1e-20, max: 1e22, noNaN: true }).map(String),
);

const { expression } = fc.letrec<{ expression: string }>((tie) => ({
  expression: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(
      { weight: 5, arbitrary: number },
      { weight: 1, arbitrary: oneOf('nil true false "" "a" "10" "0x1f" t t.x t[1] s') },
    ),
    fc
      .tuple(tie('expression'), oneOf('+ - * / % and or == ~= < >='), tie('expression'))
      .map((parts) => parts.join(' ')),
    // A NaN is kept from becoming text, since only Redis shows its sign.
    fc.tuple(tie('expression'), tie('expression')).map(([a, b]) => `(real(${a}) .. real(${b}))`),
    fc.tuple(oneOf('not - #'), tie('expression')).map(([operator, operand]) => `${operator} ${operand}`),
    fc
      .tuple(oneOf('math.floor math.abs tonumber type real'), tie('expression'))
      .map(([name, argument]) => `${name}(${argument})`),
    tie('expression').map((inner) => `(${inner})`),
  ),
}));

const pattern = joined(
  oneOf('a b c . %a %d %s %W [ab] [^a] [a-c1] * + - ? ( ) () (a*) (.-) %1 %b() %f[%w] ^ $ % [ ] 1'),
  6,
).map(quoted);
const subject = joined(fc.constantFrom(...'aaabbc1 ()-'), 10).map(quoted);

const jsonText = fc.oneof(
  fc.json({ maxDepth: 3 }),
  joined(oneOf('{ } [ ] , : "a" "b": 1 -0.5 1e3 0x1 true null nul " \\ \\u00e9 \\ud83d - +'), 8),
);

const key = fc.oneof(
  fc.integer({ min: -1, max: 20 }).map(String),
  oneOf('"a" "b" "id" "name" "value" "count" 1.5 true 100'),
);
const tableEdit = fc.oneof(
  fc.tuple(key, oneOf('1 1 1 nil')).map(([k, value]) => `t[${k}] = ${value}`),
  fc.constantFrom('table.insert(t, 2)', 'table.remove(t)', 'table.insert(t, 1, 3)', 't[#t + 1] = 4'),
);

export const CHUNKS = {
  expressions: expression.map(
    (text) => `local t, s = {5}, "text" local function real(x) return x ~= x and 1 or x end return ${text}`,
  ),
  patterns: fc
    .tuple(subject, pattern, oneOf('"<%0>" "%1" "%2" {a=1} string.upper'), fc.integer({ min: -3, max: 4 }))
    .map(
      ([s, p, replacement, start]) =>
        `local s, p = ${s}, ${p} return {pcall(string.find, s, p, ${start})}, {pcall(string.match, s, p)}, {pcall(string.gsub, s, p, ${replacement})}, pcall(s:gmatch(p))`,
    ),
  formats: fc
    .tuple(
      joined(fc.constantFrom(...'-+ #0'), 2),
      fc.constantFrom('', '1', '12'),
      fc.constantFrom('', '.0', '.1', '.3', '.14', '.20'),
      oneOf('d x o e f g G s'),
      fc.constantFrom('', '-'),
      number,
    )
    .map(
      ([flags, width, precision, conversion, sign, value]) =>
        `return ("%${flags}${width}${precision}${conversion}"):format(${sign}${value})`,
    ),
  json: jsonText.map(
    (text) =>
      `local v = cjson.decode(${quoted(Buffer.from(text).toString('latin1'))}) return v, cjson.encode(v), cmsgpack.pack(v), cmsgpack.unpack(cmsgpack.pack(v))`,
  ),
  tables: fc
    .tuple(
      joined(
        fc.oneof(
          oneOf('1 2 nil'),
          key.map((k) => `[${k}] = 5`),
        ),
        20,
        ', ',
      ),
      fc.array(tableEdit, { maxLength: 40, size: 'max' }),
    )
    .map(([fields, edits]) => `local t = {${fields}} ${edits.join(' ')} return #t, t`),
};

/** Mostly not Lua at all. */
export const tokenSoup = joined(
  oneOf(
    'local function end if then else elseif for in do while repeat until return break not and a b ... ( ) { } [ ] [[ ]] [= , ; : . .. = == - # 1 0x 1e " \' "end" \\ -- \n \0 \xff',
  ),
  9,
  ' ',
);
