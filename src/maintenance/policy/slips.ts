/** Common slips for which YAML's own message points elsewhere. Each is matched against the line at fault. */
const SLIPS: [sign: RegExp, cause: string][] = [
  [/^\s*```/, 'this Markdown fence is no part of a policy. Remove it'],
  [/^\s*\/[/*]/, 'a comment must start with #'],
  [/^[ -]*\w*:?\u00a0/, 'this line has a no-break space. Use an ordinary one'],
  [/^[ -]*\w+: +\{[^\s{}"]*\}[^\s,]/, 'put quotes around a value that starts with {'],
];

/** The likely cause of a syntax error at `offset`, if it is a known one. */
export function slipAt(source: string, offset: number): string | undefined {
  const start = source.slice(0, offset).lastIndexOf('\n') + 1;
  const [line] = source.slice(start).split('\n', 1);
  return SLIPS.find(([sign]) => sign.test(line))?.[1];
}
