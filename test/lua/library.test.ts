import { snippets } from './snippets.js';

const lua = String.raw;

snippets(
  'basic functions',
  lua`
  =_VERSION, _G._G == _G, type(nil), type(type), type(cjson.null), type(coroutine.create(function() end)), type(os.clock())
  =type()
  =assert(1, 2, 3)
  assert(false)
  assert(nil, 'why')
  assert(false, {})
  assert()
  =select('#'), select('#', nil, nil), select(-1, 1, 2), select(2, 1, 2, 3)
  =select(9, 1)
  =select(0)
  =tonumber('1e2'), tonumber(' 0x1F '), tonumber(''), tonumber('1 2'), tonumber('1e'), tonumber('.'), tonumber('-.5'), tonumber('inf'), tonumber('0x'), tonumber('1\0x'), tonumber({}), tonumber(nil), tonumber('0x.8p1')
  =tonumber('ff', 16), tonumber('0xff', 16), tonumber('z', 36), tonumber('8', 8), tonumber(11, 2), tonumber('-1', 2), tonumber('1.5', 16), tonumber(('f'):rep(20), 16)
  =tonumber('1', 37)
  =tonumber()
  =tostring(nil), tostring(true), tostring(1e100), tostring(0 / 0), tostring(cjson.null), tostring({}):match('^table: 0x%x+$') ~= nil
  =unpack({1, 2, 3}, 2), unpack({1, 2}, 0, 3)
  =#{unpack({}, 1, 7997)}
  =unpack({}, 1, 7998)
  =next({}), next({5}), next({5}, 1)
  =next({}, 'x')
  =rawequal('a', 'a'), rawequal({}, {}), rawget({1}, 1), rawset({}, 'a', 1)
  =rawset({}, nil, 1)
  =setmetatable({}, 1)
  =setmetatable({})
  =ipairs()
  =loadstring('return ...')(1, 2), loadstring('x =')
  =pcall(loadstring('error("a")', '@file'))
  =pcall(loadstring('error("a") -- ' .. ('x'):rep(90)))
  =pcall(loadstring('error("a")', '@' .. ('x'):rep(90)))
  =pcall(loadstring('error("a")', '=' .. ('x'):rep(90)))
  =loadstring('? -- ' .. ('x'):rep(90))
  =loadstring('\27Lua')
  local parts = {'return ', '1 +', ' 2'} return load(function() return table.remove(parts, 1) end)()
  =load(function() return {} end)
  =load('return 1')
  =collectgarbage(), type(collectgarbage('count')), type(gcinfo()), collectgarbage('setpause', 200)
  =collectgarbage('x')`,
);

snippets(
  'what is not offered',
  [
    'print',
    'io',
    'require',
    'dofile',
    'loadfile',
    'setfenv',
    'getfenv',
    'debug',
    'newproxy',
    'module',
    'os.time',
    'table.unpack',
    'server',
  ].map((name) => `=${name}`),
);

snippets(
  'string',
  lua`
  =('abc'):byte(), ('abc'):byte(-1), ('abc'):byte(10), ('abc'):byte(0), ('abc'):byte(1, -1)
  =('a'):rep(9000):byte(1, -1)
  =string.char(), string.char(0, 65, 255)
  =string.char(256)
  =('a\0b'):len(), ('aB\201\233'):upper(), ('aB\201\233'):lower(), ('ab\0c'):reverse(), ('ab'):rep(0), ('ab'):rep(-1), ('ab'):rep(2.9), string.len(123)
  local s = 'hello' return s:sub(2), s:sub(-3, -2), s:sub(0), s:sub(4, 2), s:sub(-99, 99), s:sub(2, -99), s:sub(6)
  ={('a.b'):find('.', 1, true)}, {('abc'):find('')}, {('abc'):find('', 10)}, {('abc'):find('c', -1)}, {('abc'):find('(b)(c)')}, ('abc'):find('x')
  ={('k = v'):match('^(%w+)%s*=%s*(%w+)$')}, {('abc'):match('()b()')}, ('  x '):match('^%s*(.-)%s*$'), ('abc'):match('b', 3)
  =('f(a(b))c'):match('%b()'), ('THE (quick) fox'):match('%f[%a]%l+'), ('abab'):match('(ab)%1'), ('a-]'):match('[]%-]+'), ('a\0'):match('%z'), ('a$b'):match('a$b')
  local all = '' for i = 0, 255 do all = all .. string.char(i) end local r = {} for c in ('acdlpsuwxzACDLPSUWXZ'):gmatch('.') do r[#r + 1] = select(2, all:gsub('%' .. c, '')) end return r
  local r = {} for k, v in ('a=1, b=2'):gmatch('(%w+)=(%w+)') do r[k] = v end for w in ('ab'):gfind('x*') do r[#r + 1] = w end for w in ('^a'):gmatch('^a') do r[#r + 1] = w end return r
  ={('abc'):gsub('%w', '%0%0')}, {('abc'):gsub('', '-')}, {('abc'):gsub('%w', '%1%%', 2)}, {('aaa'):gsub('^a', 5)}, {('ab'):gsub('(a)(b)', '%2%1')}, {('a'):gsub('a', '%')}
  ={('a b c'):gsub('%w', {a = 1, b = false})}, {('a b'):gsub('%w', function(c) if c == 'a' then return 'x' end end)}, {('ab'):gsub('()', '%1')}
  =('a'):gsub('a', '%2')
  =('a'):gsub('a', {a = {}})
  =('a'):gsub('a')
  =('a'):find('[a')
  =('a'):find('%')
  =('a'):find('(a')
  =('a'):match('a)')
  =('a'):find('%b')
  =('a'):find('%fa')
  =('a'):find('%1')
  =('a'):find(('()'):rep(33))`,
);

snippets(
  'string.format',
  lua`
  =('%d %5d %-5d| %05d %+d % d %.3d %i %.0d'):format(1, 2, 3, -4, 5, 6, 7, 8.9, 0)
  =('%x %X %#x %#o %o %u %x %d %d'):format(255, 255, 255, 8, 8, 3, -1, 2 ^ 53, 1e30)
  =('%f %.0f %.0f %.0f %.2f %10.3f %-10.1f| %+.1f %#.0f %010.2f'):format(1, 0.5, 1.5, 2.5, 0.125, math.pi, 1, 1, 1, -1)
  =('%e %.0e %.2E %g %g %g %G %#g %.3g %.17g %.0g'):format(1234.5, 25, 0.00012, 1e5, 1e6, 0.00001, 1e-10, 1, 1234.5, 0.1, 15)
  =('%f %.20f %5f %g %05g %G'):format(1e22, 0.1, 1 / 0, -1 / 0, 1 / 0, 1 / 0), #('%.99f'):format(1e308)
  =('%s %5s %-5s| %.2s %s %c%c %%'):format('a', 'b', 'c', 'def', 1.5, 65, 0), ('%s'):format('a\0b'), #('%s'):format(('\0'):rep(100))
  =('%q'):format('a"b\\\n\r\0\1')
  =('%d'):format('x')
  =('%s'):format({})
  =('%s %s'):format(1)
  =('%y'):format(1)
  =('%'):format(1)
  =('%100d'):format(1)
  =('%------d'):format(1)`,
);

snippets(
  'table',
  lua`
  =table.concat({}), table.concat({1, 'a', 2.5}, ', '), table.concat({1, 2, 3}, '', 2), table.concat({1, 2, 3}, '-', 3, 2)
  =table.concat({1, {}})
  =table.concat({1}, '', 1, 2)
  local t = {} table.insert(t, 'a') table.insert(t, 1, 'b') table.insert(t, 5, 'c') table.insert(t, 0, 'd') return t
  table.insert({})
  table.insert({}, 1, 2, 3)
  local t = {1, 2, 3, 4} return table.remove(t), table.remove(t, 1), select('#', table.remove(t, 9)), select('#', table.remove({})), t
  =table.getn({1, 2}), table.maxn({1, [7.5] = 1, x = 1}), table.maxn({})
  table.setn({}, 1)
  =table.foreach({a = 1}, function(k, v) return k .. v end), table.foreachi({5, 6}, function(i, v) if i == 2 then return v end end)
  local t = {5, 3, 9, 1, 7, 2, 8} table.sort(t) local u = {'b', 'c', 'a'} table.sort(u, function(a, b) return a > b end) return t, u
  local t = {} for i = 1, 40 do t[i] = i end table.sort(t, function(a, b) return a % 3 < b % 3 end) return t
  table.sort({1, 'a'})
  table.sort({1, 2, 3, 4, 5}, function() return true end)
  table.sort({1, 1, 1, 1}, function(a, b) return a <= b end)
  table.sort({}, 1)`,
);

snippets(
  'math',
  lua`
  =math.abs(-1), math.ceil(1.2), math.floor(-1.2), math.floor('2.5'), math.sqrt(2), math.pow(2, 0.5), math.pow(1, 1 / 0), math.exp(1), math.log(10), math.log10(1000), math.log(0), math.pi, math.huge
  =math.sin(1), math.cos(1), math.tan(1), math.asin(0.5), math.acos(0.5), math.atan(1), math.atan2(1, -1), math.sinh(1), math.cosh(1), math.tanh(1), math.deg(1), math.rad(90)
  =math.fmod(-7, 3), math.mod(7, -3), math.fmod(1, 0), {math.modf(-3.25)}, {math.modf(1 / 0)}, {math.frexp(8)}, {math.frexp(0.3)}, {math.frexp(5e-324)}, {math.frexp(0)}, math.ldexp(0.5, 1024), math.ldexp(1, -1074)
  =math.max(1, 3, 2), math.min(1, -3, '2'), math.max(0 / 0, 1), math.max(1, 0 / 0)
  =math.max()
  =math.floor('x')
  =math.pow()
  =math.random(), math.random(100), math.random(-5, 5)
  math.randomseed(42) return math.random(1000000), math.random()
  math.randomseed(-1) return math.random(1000000)
  =math.random(0)
  =math.random(2, 1)
  =math.random(1, 2, 3)`,
);

snippets(
  'bit',
  lua`
  =bit.tobit(2 ^ 32 + 5), bit.tobit(2 ^ 31), bit.tobit(2.5), bit.tobit(3.5), bit.tobit('7'), bit.bnot(0), bit.band(7, 14, 6), bit.bor(1, 2, 4), bit.bxor(5, 3)
  =bit.lshift(1, 31), bit.lshift(1, 33), bit.rshift(-1, 28), bit.rshift(-1, 0), bit.arshift(-256, 4), bit.rol(0x12345678, 8), bit.ror(0x12345678, 8), bit.rol(5, 0), bit.bswap(0x12345678)
  =bit.tohex(255), bit.tohex(255, 2), bit.tohex(-1, -4), bit.tohex(1, 20), bit.tohex(1, 0), bit.tohex(65535, -2147483648)
  =bit.band()
  =bit.lshift(1, {})`,
);

snippets(
  'struct',
  lua`
  =struct.pack('bBhH', -1, 255, -2, 258), struct.pack('>i2<i2 I3', 1, 1, 1), struct.pack('lLT', -1, 2 ^ 53, 1), struct.pack('>fd', 1.5, 0.1), struct.pack('sc2c0x', 'a', 'bcd', 'ef'), struct.pack('!4bi', 1, 2), struct.pack('i12', -1)
  =struct.unpack('>bBhI3fd', struct.pack('>bBhI3fd', -1, 255, -2, 70000, 1.5, 0.1))
  =struct.unpack('Bc0sxc', '\2abcd\0-e')
  =struct.unpack('b', 'ab', 2), struct.unpack('L', ('\255'):rep(8)), struct.unpack('!bd', struct.pack('!bd', 1, 2))
  =struct.size('bhi'), struct.size('!bhid'), struct.size('c5x'), struct.size('')
  =struct.pack('z', 1)
  =struct.pack('i')
  =struct.pack('c3', 'a')
  =struct.pack('i99', 1)
  =struct.pack('i99999999999', 1)
  =struct.pack('!3')
  =struct.unpack('i4', 'a')
  =struct.unpack('b', 'a', 0)
  =struct.unpack('b', 'a', -1)
  =struct.unpack('s', 'a')
  =struct.unpack('c0', 'a')
  =struct.size('s')
  =struct.size('c0')`,
);

snippets(
  'cjson',
  lua`
  =cjson.encode({1, 'a', true, cjson.null, {}, {x = {1.5}}}), cjson.encode(nil), cjson.encode({1, nil, 3}), cjson.encode({1, a = 2}), cjson.encode({[0] = 1, [1.5] = 2})
  =cjson.encode({1e14, 1e15, 2 ^ 53, 0.1, 1700000000123}), cjson.encode('"\\/\b\f\n\r\t\0\31\127\200')
  =cjson.encode({id = 1, name = 'a', tags = {'x'}, opts = {attempts = 3, delay = 0, backoff = false}})
  =cjson.encode(0 / 0)
  =cjson.encode({[20] = 1})
  =cjson.encode({[true] = 1})
  =cjson.encode(type)
  =cjson.encode()
  local t = {} t[1] = t return cjson.encode(t)
  =cjson.decode(' {"a" : [1, -2.5e1, true, null, {}], "__proto__": "\\u00e9\\ud83d\\ude00\\n\\/\\u0000"} ')
  =cjson.decode('0x10'), cjson.decode('+1'), cjson.decode('-inf'), cjson.decode('NaN'), cjson.decode('01'), cjson.decode('1.'), cjson.decode(5), cjson.decode('false'), cjson.decode('12\0x')
  =cjson.decode('')
  =cjson.decode('{"a":1,}')
  =cjson.decode('{"a" 1}')
  =cjson.decode('[1 2]')
  =cjson.decode('{"a":1]')
  =cjson.decode('1 2')
  =cjson.decode('"a')
  =cjson.decode('"\\x"')
  =cjson.decode('"\\ud83d"')
  =cjson.decode('tru')
  =cjson.decode('-')
  =cjson.decode('1\0')
  =cjson.decode(('['):rep(1001))
  =#cjson.encode(cjson.decode(('['):rep(1000) .. (']'):rep(1000)))
  =cjson.encode_keep_buffer(), cjson.encode_invalid_numbers(), cjson.decode_invalid_numbers(), cjson.encode_number_precision(), cjson.encode_max_depth(), cjson.decode_max_depth(), cjson.encode_sparse_array()
  local c = cjson.new() c.encode_number_precision(3) c.encode_sparse_array(true) c.encode_invalid_numbers('null') return c.encode({1234.5, 1 / 0, {[20] = 1}}), cjson.encode(1234.5)
  local c = cjson.new() c.encode_invalid_numbers(true) return c.encode({1 / 0, -1 / 0, 0 / 0})
  local c = cjson.new() c.decode_invalid_numbers('off') return {pcall(c.decode, '0x1')}, {pcall(c.decode, 'inf')}, {pcall(c.decode, '+1')}
  local c = cjson.new() c.decode_array_with_array_mt(true) local t = c.decode('[]') return cjson.encode(t), getmetatable(t), pcall(rawset, getmetatable(t), 1, 1)
  =cjson.encode_number_precision(20)
  =cjson.encode_invalid_numbers('x')
  =cjson.encode_max_depth(1, 2)`,
);

snippets(
  'cmsgpack',
  lua`
  =cmsgpack.pack(nil, true, false, 0, 127, 128, 256, 65536, 2 ^ 32, -1, -32, -33, -128, -129, -32769, -2 ^ 31 - 1, 1.5, 0.1, 2 ^ 63, -2 ^ 63, 1 / 0, type)
  =cmsgpack.pack({}, {1, 2}, {a = 1, b = {2}}, {1, nil, 3}, 'abc')
  local r = {} for _, n in ipairs{31, 32, 255, 256, 65536} do r[#r + 1] = cmsgpack.pack(('a'):rep(n)):sub(1, 5) end return r
  local list, map = {}, {} for i = 1, 16 do list[i] = i map['k' .. i] = i end return cmsgpack.pack(list), cmsgpack.unpack(cmsgpack.pack(list, map))
  local t = {} t[1] = t return cmsgpack.pack(t)
  =cmsgpack.unpack(cmsgpack.pack(nil, -33, 200, 70000, 2 ^ 40, -2 ^ 40, 1.5, 0.1, ('a'):rep(40), {8, 9}, true))
  =cmsgpack.unpack('\207' .. ('\255'):rep(8)), cmsgpack.unpack('\147\1\192\3'), #cmsgpack.unpack('\147\1\192\3'), cmsgpack.unpack('')
  ={cmsgpack.unpack_one('\1\2')}, {cmsgpack.unpack_one('\1\2', 1)}, {cmsgpack.unpack_limit('\1\2\3', 2)}, {cmsgpack.unpack_limit('\1\2', 0, 1)}
  =cmsgpack.pack()
  =cmsgpack.unpack('\193')
  =cmsgpack.unpack('\196\1a')
  =cmsgpack.unpack('\146\1')
  =cmsgpack.unpack('\221\255\255\255\255')
  =cmsgpack.unpack('\129\192\1')
  =cmsgpack.unpack(('\1'):rep(9000))
  =cmsgpack.unpack_limit('\1\2', 1, 5)
  =cmsgpack.unpack_limit('\1\2', -1)`,
);

snippets(
  'large keys, long needles and inherited errors',
  String.raw`
  =cjson.encode({[1735689600000] = 1, [1735689600001] = 2}), cjson.encode({1, 2, [2^31] = 1})
  =cjson.encode({[2^40] = 1, [3] = 2}), cjson.encode({[2^40] = 1, [3] = 2, [2^33] = 1, [2] = 5})
  =cjson.encode({[2^31 - 1] = 1})
  =cjson.encode('/a\127/'), ('%q'):format('"a\0"'), ('@AZ[\96az{\201\233'):upper(), ('@AZ[\96az{\201\233'):lower()
  local x = ('x'):rep(300) return (x .. x .. 'y'):find(x .. 'y', 1, true), x:find(x .. 'y', 1, true)
  =#('a'):rep(1000):match(('a?'):rep(1000)), #cmsgpack.unpack(('\145'):rep(1000) .. '\1')
  =pcall(error, setmetatable({}, {__index = {err = 'MY text'}}))
  =cjson.decode('{"__proto__": {"constructor": 1}}'), ({}).constructor, ('').__proto__`,
);
