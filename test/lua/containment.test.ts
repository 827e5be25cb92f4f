import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { stopwatch } from '../../src/base/stopwatch.js';
import { createEngine, ReplyError } from '../../src/index.js';
import { DEFAULT_LIMITS } from '../../src/lua/runtime/budget.js';
import { tokenSoup } from './generators.js';

const scriptLimits = { steps: 2_000_000, memory: 4_000_000, callDepth: 1000 };

const RUNAWAYS = [
  ['steps', 'while true do end'],
  ['steps', 'repeat until false'],
  ['steps', 'for i = 1, math.huge do end'],
  ['steps', 'for _ in math.abs, 1 do end'],
  ['steps', 'local function f() return f() end f()'],
  ['steps', 'while true do pcall(error) end'],
  ['steps', "while true do redis.call('PING') end"],
  ['steps', "string.find(('a'):rep(40), ('a*'):rep(40) .. 'b')"],
  ['steps', "string.find(('('):rep(100000), '%b()')"],
  ['steps', 'table.insert({}, -2e9, 1)'],
  ['steps', 'for i = 1, 15000 do local t, f = {}, function() end end for i = 1, 350000 do end'],
  ['steps', "local s = ('\\200aB'):rep(1e5) for i = 1, 5 do s:upper() end"],
  ['steps', "local s = ('x'):rep(3e5) for i = 1, 5 do s:reverse() end"],
  ['steps', "cjson.encode(('/'):rep(2e5))"],
  ['steps', "('%q'):format(('\\n'):rep(2e5))"],
  ['steps', "local x = ('x'):rep(1000); x:rep(100):find(x .. 'y' .. x, 1, true)"],
  ['steps', "local a, b = ('x'):rep(1e6), ('x'):rep(1e6) while true do rawequal(a, b) end"],
  ['steps', "local a, b = ('x'):rep(1e6), ('x'):rep(1e6) local t = {[a] = 1} while t[b] do end"],
  ['steps', 'local g = coroutine.wrap(function() while true do coroutine.yield() end end) while true do g() end'],
  ['callDepth', 'local function f() return 1 + f() end f()'],
  ['nesting', "string.find('', ('a?'):rep(1001))"],
  ['nesting', "cmsgpack.unpack(('\\145'):rep(1001))"],
  ['nesting', 'local c, t = cjson.new(), {} c.encode_max_depth(1e9) for i = 1, 1000 do t = {t} end c.encode(t)'],
  ['nesting', 'local t = setmetatable({}, {__index = function(t, k) return t[k] end}) return t.x'],
  ['nesting', 'local function f() pcall(f) end f()'],
  ['nesting', 'local function f() coroutine.wrap(f)() end f()'],
  ['nesting', "local c = cjson.new() c.decode_max_depth(1e9) c.decode(('['):rep(50000))"],
  ['memory', "string.rep('x', 2e9)"],
  ['memory', "for i = 1, 20 do redis.call('SETRANGE', math.random(), 1e6, 'x') end"],
  ['memory', "local s = 'x' while true do s = s .. s end"],
  ['memory', 'local t = {} while true do t = {t, {}, {}, {}, {}, {}} end'],
  ['memory', "local s = ('x'):rep(10000) s:gsub('.', s)"],
  ['memory', "local t, s = {}, ('x'):rep(100000) for i = 1, 1000 do t[i] = s end return table.concat(t)"],
  ['memory', "local t = {('x'):rep(1000)} for i = 1, 60 do t = {t, t} end return cjson.encode(t)"],
  ['memory', "struct.pack('i32c0c0c0', 1, ('x'):rep(3e6), ('x'):rep(3e6), '')"],
];

const WRAPPERS = [
  'BODY',
  'pcall(function() BODY end) return 1',
  'xpcall(function() BODY end, function() end) return 1',
  'coroutine.resume(coroutine.create(function() BODY end)) return 1',
  'load(function() BODY end) return 1',
];

describe('limits', () => {
  test.each(RUNAWAYS)('%s ends %s, whatever tries to catch it', (limit, body) => {
    const redis = createEngine({ scriptLimits }).connect();
    for (const wrapper of WRAPPERS) {
      expect(() => redis.eval(wrapper.replace('BODY', () => body))).toThrow(`ERR Script exceeded its ${limit} limit`);
      expect(redis.eval('return {pcall(tostring, coroutine.running())}')).toEqual([1, 'nil']);
    }
  });

  test.each([
    // A search pays for its needle, so this endless loop uses up its steps at once.
    ['steps', "local s = ('x'):rep(1e6) while true do ('y'):find(s, 1, true) end"],
    ['callDepth', 'local function f() return 1 + f() end f()'],
    ['memory', "return string.rep('x', 2e9)"],
  ])(
    'the default %s limit holds',
    (limit, script) => {
      expect(() => createEngine().connect().eval(script)).toThrow(`${limit} limit`);
    },
    30_000,
  );

  // Each count of rounds took Redis 8.8 about two seconds. Here a ten-thousandth of it runs on as much of the default.
  test.each([
    [100e6, 'coroutine.wrap(function() local x = 0 for i = 1, N do x = x + i % 7 end end)()'],
    [40e6, 'local function f(a) return a + 1 end coroutine.wrap(function() for i = 1, N do f(i) end end)()'],
    [13e6, 'local g = coroutine.wrap(function() for i = 1, N do coroutine.yield(i) end end) for i = 1, N do g() end'],
    [40e6, 'local function f(n) if n == 0 then return 0 end return 1 + f(n - 1) end f(N)'],
    [100e6, "local k, t = ('x'):rep(40), {} t[k] = 1 for i = 1, N do local v = t[k] end"],
    [100e6, "local k, t = ('x'):rep(1000), {} t[k] = 1 for i = 1, N do local v = t[k] end"],
    [100e6, "local a, b = ('x'):rep(1000), ('x'):rep(1000) for i = 1, N do local v = a == b end"],
    [9e6, 'for i = 1, N do pcall(error) end'],
    [1e6, "for i = 1, N do loadstring('return 1+2') end"],
  ])('the default steps allow %d rounds of %s', (rounds, body) => {
    const redis = createEngine({ scriptLimits: { steps: DEFAULT_LIMITS.steps / 10_000 } }).connect();
    // Loaded first, since compiling does not shrink with the rounds.
    expect(redis.evalsha(redis.scriptLoad(`local N = ${rounds / 10_000} ${body} return 1`))).toBe(1);
  });

  // Redis 8.8 did each of these to so many megabytes of text in about two seconds.
  test.each([
    [28, "s:gsub('[abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/=]', '')"],
    [60, "s:gsub('[^%w%-%._~]', '_')"],
    [400, "s:match('^[^#]*')"],
    [1000, "s:match('^(.*)$')"],
    [330, "for line in s:gmatch('[^\\n]+') do end"],
    [180, "for line in s:gmatch('(.-)\\n') do end"],
    [370, "s:find('zebra%d')"],
    [150_000, "s:find('zebra', 1, true)"],
    [100_000, 's:find(s, 1, true)'],
    [1_000_000, 'tonumber(s)'],
    [1100, 'redis.sha1hex(s)'],
    [500, 'cjson.decode(escaped)'],
    [200, 'cjson.decode(numbers)'],
    [90, 'cjson.encode(fractions)'],
  ])('the default steps allow %d MB of %s', (megabytes, work) => {
    // A ten-thousandth of the work runs on as much of the default, beside what it takes to make the text.
    const redis = createEngine({ scriptLimits: { steps: DEFAULT_LIMITS.steps / 10_000 + 10_000 } }).connect();
    const bytes = Math.min(megabytes * 100, 50_000);
    const script = `local s = ('the quick brown fox, 12345 jumps/over\\n'):rep(${bytes} / 38)
      local escaped = '"' .. ('\\\\"name\\\\":\\\\"user 123\\\\",'):rep(${bytes} / 22) .. '"'
      local numbers, fractions = '[' .. ('12345,'):rep(${bytes} / 6) .. '1]', {}
      for i = 1, ${work.includes('fractions') ? bytes / 16 : 0} do fractions[i] = i / 7 end
      for i = 1, ${(megabytes * 100) / bytes} do ${work} end return 1`;
    redis.scriptLoad(script);
    expect(redis.eval(script)).toBe(1);
  });

  describe('on a machine so slow that the steps take too long', () => {
    function slowEngine(scriptLimits) {
      let now = 0;
      const clock = vi.spyOn(stopwatch, 'now').mockImplementation(() => (now += 6000));
      onTestFinished(() => clock.mockRestore());
      return createEngine({ clock: 'manual', scriptLimits }).connect();
    }

    test.each([
      [undefined, '2000000000, which allows 10 seconds'],
      [50_000_000, '50000000, which allows 10 seconds'],
      [4e9, '4000000000, which allows 20 seconds'],
    ])('%s steps end by time, whatever tries to catch it', (steps, limit) => {
      const redis = slowEngine(steps ? { steps } : {});
      for (const wrapper of WRAPPERS) {
        const script = wrapper.replace('BODY', "string.find(('a'):rep(40), ('a*'):rep(40) .. 'b')");
        expect(() => redis.eval(script)).toThrow(`ERR Script exceeded its steps limit of ${limit}.`);
      }
    });

    test('unlimited steps have unlimited time', () => {
      expect(slowEngine({ steps: Infinity }).eval('for i = 1, 5e6 do end return 1')).toBe(1);
    });
  });

  test('a string that is built from many short parts takes only its own length of memory', () => {
    const redis = createEngine({ scriptLimits: { memory: 1_000_000 } }).connect();
    expect(redis.eval("return ('abc'):rep(3e4):gsub('.', '%0%0') == ('aabbcc'):rep(3e4)")).toBe(1);
  });

  test.each([65, 16_384])('keys of %d bytes that differ only at the end are kept apart, in one order', (length) => {
    const script = `local t, order = {}, {}
      local function key(i) return ('x'):rep(${length} - 3) .. i end
      for round = 1, 2 do for i = 100, 499 do t[key(i)] = (t[key(i)] or 0) + i end end
      for k, v in pairs(t) do assert(k == key(v / 2)) order[#order + 1] = v end
      return order`;
    const redis = createEngine().connect();
    const order = redis.eval(script);
    expect(order).toHaveLength(400);
    expect(redis.eval(script)).toEqual(order);
  });

  test('writes made before the limit stay, and each run has a fresh budget', () => {
    const redis = createEngine({ scriptLimits }).connect();
    expect(() => redis.eval("redis.call('SET', 'k', 1) while true do end")).toThrow(ReplyError);
    for (let run = 0; run < 20; run++)
      expect(redis.eval("for i = 1, 100000 do end return redis.call('GET', 'k')")).toBe('1');
  });

  test('a reply that contains itself is cut off or refused', () => {
    const redis = createEngine({ scriptLimits }).connect();
    const innermost = [redis.eval('local t = {} t[1] = t return t') as unknown].flat(2000);
    expect(innermost).toEqual([new ReplyError('ERR reached lua stack limit')]);
    expect(() => redis.eval('local t = {} for i = 1, 60 do t = {t, t} end return t')).toThrow('memory limit');
  });

  test.each(WRAPPERS)('a loop of slow commands is ended in %s', (wrapper) => {
    const redis = createEngine({ scriptLimits: { steps: Infinity, commandTime: 5 } }).connect();
    for (let i = 0; i < 1000; i++) redis.set(`key:${i}`, i);
    // The cursor is a string, so it never equals 0.
    const body = "repeat local page = redis.call('SCAN', 0, 'MATCH', 'none', 'COUNT', 1000) until page[1] == 0";
    expect(() => redis.eval(wrapper.replace('BODY', body))).toThrow('ERR Script exceeded its commandTime limit of 5.');
    expect(redis.eval("for i = 1, 20000 do redis.call('GET', 'key:1') end return 1")).toBe(1);
  });

  test('a script cannot start another, even when it may call anything', () => {
    const redis = createEngine({ config: { 'enable-debug-command': 'yes' } }).connect();
    redis.call('DEBUG', 'SET-DISABLE-DENY-SCRIPTS', 1);
    const again = "return redis.call('EVAL', ARGV[1], 0, ARGV[1])";
    expect(() => redis.eval(again, { args: [again] })).toThrow('ERR This Redis command is not allowed from script');
  });

  test('a library has a tenth of the steps to load, compiling apart, and its functions have them all', () => {
    const redis = createEngine({ scriptLimits }).connect();
    const library = (rounds: number) => `#!lua name=l
      local function work() for i = 1, ${rounds} do end return 1 end
      redis.register_function('f', function() for i = 1, 5 do work() end return 1 end)
      work() -- ${'x'.repeat(10_000)}`;
    expect(() => redis.functionLoad(library(60_000))).toThrow('FUNCTION LOAD timeout');
    expect(redis.functionList()).toEqual([]);
    redis.functionLoad(library(40_000));
    expect(redis.fcall('f')).toBe(1);
  });

  test.each([
    ['blocks', `${'if n then '.repeat(150)} return 1 + f(n - 1) ${'end '.repeat(150)}`],
    ['operators', `return f(n - 1) + 1 ${'+ 0 '.repeat(500)}`],
  ])('recursion from within many %s does not use up the stack of JavaScript', (_, body) => {
    const redis = createEngine().connect();
    expect(redis.eval(`local function f(n) if n == 0 then return 0 end ${body} end return f(150)`)).toBe(150);
  });

  test('engines share nothing', () => {
    const [a, b] = [createEngine().connect(), createEngine().connect()];
    a.eval('cjson.encode_number_precision(2) math.randomseed(7)');
    expect(b.eval('return {cjson.encode(1234), math.random(1000000)}')).toEqual(['1234', 396465]);
  });
});

describe('the front end', () => {
  const redis = createEngine().connect();

  test('garbage either compiles or gets a message with a line number', () => {
    const garbage = fc.oneof(tokenSoup, fc.string({ unit: 'binary-ascii' }));
    fc.assert(
      fc.property(garbage, (source) => {
        try {
          redis.scriptLoad(` ${source}`);
        } catch (error) {
          expect((error as ReplyError).message).toMatch(
            /^ERR Error compiling script \(new function\): user_script:\d+: /,
          );
          expect((error as ReplyError).message).not.toContain('undefined');
        }
      }),
      { seed: 1, numRuns: 5000 },
    );
  });

  test.each(['(', '{', 'f(', 'a[', 'not ', '- ', '1 .. ', '2 ^ ', '1 + ', 'a.', 'a and ', 'function() return '])(
    'an expression nested with %j is refused',
    (opening) => {
      expect(() => redis.eval(`return ${opening.repeat(30_000)}a`)).toThrow('chunk has too many syntax levels');
    },
  );

  test.each(['do ', 'if a then ', 'while a do ', 'repeat '])('blocks nested with %j are refused', (opening) => {
    expect(() => redis.eval(opening.repeat(30_000))).toThrow('chunk has too many syntax levels');
  });

  test('the nesting limit can be set', () => {
    const script = `return ${'('.repeat(300)}1${')'.repeat(300)}`;
    expect(
      createEngine({ scriptLimits: { nesting: 400 } })
        .connect()
        .eval(script),
    ).toBe(1);
  });
});
