import { createHash } from 'node:crypto';
import { scenario } from '../support/conformance.js';

/**
 * Runs the Lua in ARGV[1] and spells out its results or its error. It runs once plainly and once in a coroutine,
 * which uses the other evaluator, and shows the second outcome only if that differs.
 */
export const REPORTER = `
local function show(value, depth)
  if type(value) == 'string' then return '"' .. value .. '"' end
  if type(value) == 'number' then return value ~= value and 'nan' or tostring(value) end
  if type(value) ~= 'table' or depth > 5 then return type(value) == 'boolean' and tostring(value) or type(value) end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = (key == #parts + 1 and '' or show(key, depth + 1) .. '=') .. show(item, depth + 1)
  end
  return '{' .. table.concat(parts, ',') .. '}'
end
local function report(ok, ...)
  local parts = {not ok and 'error' or nil}
  for i = 1, select('#', ...) do parts[#parts + 1] = show((select(i, ...)), 0) end
  return table.concat(parts, ' ')
end
local chunk, problem = loadstring(ARGV[1], '=t')
if not chunk then return problem end
local plain = report(pcall(chunk, unpack(ARGV, 2)))
local resumed = report(coroutine.resume(coroutine.create(chunk), unpack(ARGV, 2)))
return plain == resumed and plain or {plain, resumed}`;

export const REPORTER_SHA = createHash('sha1').update(REPORTER).digest('hex');

/** The lines of a block of text, in which `¶` stands for a line break within one. */
export function lines(text: string): string[] {
  return text
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('¶', '\n'));
}

/** A scenario in which each line is a chunk of Lua. A leading `=` is short for `return`. */
export function snippets(name: string, chunks: string | string[]): void {
  const steps = (Array.isArray(chunks) ? chunks : lines(chunks)).map((chunk) => [
    'EVALSHA',
    REPORTER_SHA,
    0,
    chunk.replace(/^=/, 'return '),
  ]);
  scenario(name, [['SCRIPT', 'LOAD', REPORTER], ...steps], { protocols: [2] });
}
