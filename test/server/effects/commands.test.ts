// Each line is a command, then how far the count of changes moves and what a replica is sent. A live run holds Redis to
// the same lines. `+10m` is a time ten minutes from now, and `sleep` lets a short TTL run out.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { serverOf } from '../../../src/api/engine.js';
import { createEngine } from '../../../src/index.js';
import { effectsOf } from '../../support/effects.js';
import { EngineConnection, START_MS } from '../../support/engine-target.js';
import { splitInline } from '../../support/inline.js';
import { configArguments, LIVE, startRedis } from '../../support/redis-server.js';
import { settle } from '../../support/redis-target.js';
import { ReplicationTap, TAPPABLE } from '../../support/replication-tap.js';
import { encodeCommand } from '../../support/resp.js';
import { SocketConnection } from '../../support/socket-connection.js';

const LIBRARY = `"#!lua name=l\\nredis.register_function('f', function() return redis.call('incr', 'a') end)"`;
const CLAIMED = 'TIME +0m RETRYCOUNT 1 FORCE JUSTID LASTID';

const CASES = {
  'a write is its own effect, and a command that changes nothing has none': `
    set a 1 => 1 set a 1
    set a 2 nx => 0
    get a => 0
    lpush a x => 0
    sadd s a b c => 3 sadd s a b c
    sadd s a d => 1 sadd s a d
    sadd s a => 0
    rpush l a b c => 3 rpush l a b c
    ltrim l 0 -1 => 0
    ltrim l 0 0 => 2 ltrim l 0 0
    lmove l m left left => 1 lmove l m left left
    sort s alpha store l => 4 sort s alpha store l
    rename l m => 1 rename l m
    move m 1 => 1 move m 1
    del a s nothing => 2 del a s nothing
    pfadd p a b => 3 pfadd p a b
    pfcount p => 1 pfcount p
    pfcount p => 0`,
  'a time counts from 1970': `
    set a 1 ex 600 => 1 set a 1 PXAT +10m
    set a 1 xx ex 600 get => 1 SET a 1 PXAT +10m
    set a 1 xx get => 1 set a 1 xx
    setex a 600 1 => 1 SET a 1 PXAT +10m
    msetex 2 a 1 b 2 ex 600 => 2 msetex 2 a 1 b 2 PXAT +10m
    expire a 1200 gt => 1 PEXPIREAT a +20m gt
    getex a px 600000 => 1 PEXPIREAT a +10m
    getex a persist => 1 PERSIST a
    increx a ex 600 => 1 SET a 2 PXAT +10m
    expire a -1 => 1 DEL a
    set b 1 pxat 1 => 1 DEL b
    set b 1 pxat 1 => 0
    hsetex h ex 600 fields 2 a 1 b 2 => 2 hsetex h PXAT +10m fields 2 a 1 b 2
    hexpire h 1200 fields 2 a nothing => 1 HPEXPIREAT h +20m fields 1 a
    hgetex h persist fields 1 a => 1 HPERSIST h FIELDS 1 a
    hexpire h 0 fields 2 a b => 2 MULTI | HDEL h a | HDEL h b | EXEC`,
  'chance and rounding are settled': `
    sadd s a => 1 sadd s a
    spop s => 1 SREM s a
    sadd s a b => 2 sadd s a b
    spop s 5 => 2 DEL s
    incrbyfloat f 0.1 => 1 SET f 0.1 KEEPTTL
    hincrbyfloat h f 0.1 => 1 HSETEX h KEEPTTL FIELDS 1 f 0.1
    geoadd g nx 1 1 a => 1 zadd g nx 3377822707026402 a
    xadd x maxlen ~ 10 * f v => 1 xadd x maxlen = 1 +0m-0 f v
    xtrim x minid ~ 9999999999999 => 1 xtrim x minid = 18446744073709551615-18446744073709551615`,
  'a woken client has a step of its own, which does not wait': `
    b> blpop nothing l 0 => 0
    c> blmove l m left right 0 => 0
    d> bzmpop 0 1 z max count 5 => 0
    multi ; rpush l 1 2 ; zadd z 1 a 2 b ; exec => 8 MULTI | rpush l 1 2 | zadd z 1 a 2 b | EXEC | LPOP l | LMOVE l m left right | ZPOPMAX z 2`,
  'several effects are one transaction, and one is not': `
    multi ; set a 1 ; get a ; exec => 1 set a 1
    multi ; get a ; exec => 0
    multi ; incr a ; select 2 ; set a 1 ; select 0 ; exec => 2 MULTI | incr a | 2: set a 1 | EXEC
    eval "redis.call('incr', 'a')" 0 => 1 incr a
    eval "redis.call('incr', 'a') redis.call('decr', 'a') error('late')" 0 => 2 MULTI | incr a | decr a | EXEC
    eval "redis.set_repl(redis.REPL_AOF) redis.call('incr', 'a') redis.set_repl(redis.REPL_REPLICA) redis.call('decr', 'a')" 0 => 2 decr a
    eval "redis.set_repl(redis.REPL_NONE) redis.call('incr', 'a')" 0 ; decr a => 2 decr a`,
  'libraries, flushes and messages': `
    script load "return 1" => 0
    function load ${LIBRARY} => 1 function load #!lua
    fcall f 0 => 1 incr a
    function delete l => 1 function delete l
    function flush => 1 function flush
    swapdb 0 1 => 1 swapdb 0 1
    flushdb => 0 flushdb
    flushall async => 1 flushall async
    publish news hello => 0 publish news hello
    spublish news hello => 0 spublish news hello
    debug populate 3 => 0`,
  'a key that a command finds expired is deleted first': `
    debug set-active-expire 0 => 0
    msetex 6 a 1 b 1 c 1 d 1 e 1 f 1 px 1 => 6 msetex 6 a 1 b 1 c 1 d 1 e 1 f 1 PXAT +0m
    sleep => 0
    keys * => 0
    get a => 0 DEL a
    mget b c => 0 MULTI | DEL b | DEL c | EXEC
    incr d => 1 MULTI | DEL d | incr d | EXEC
    eval "redis.set_repl(redis.REPL_NONE) redis.call('get', 'e')" 0 => 0 DEL e
    config set lazyfree-lazy-expire yes => 0
    del f => 0 UNLINK f
    expire d 0 => 1 UNLINK d`,
  'a key that MSETEX stores twice with a past deadline expires in between': `
    debug set-active-expire 0 => 0
    set a 1 => 1 set a 1
    msetex 2 a 1 a 2 xx pxat 1 => 2 MULTI | DEL a | msetex 2 a 1 a 2 xx pxat 1 | EXEC`,
  'what SCAN finds expired is no transaction': `
    debug set-active-expire 0 => 0
    msetex 2 k? 1 k! 1 px 1 => 2 msetex 2 k? 1 k? 1 PXAT +0m
    sleep => 0
    scan 0 => 0 DEL k? | DEL k?`,
  'active expiry and eviction delete one key at a time': `
    debug set-active-expire 0 => 0
    msetex 2 k? 1 k! 1 px 1 => 2 msetex 2 k? 1 k? 1 PXAT +0m
    debug set-active-expire 1 ; sleep => 0 DEL k? | DEL k?
    mset k? 1 k! 1 => 2 mset k? 1 k? 1
    config set lazyfree-lazy-eviction yes maxmemory-policy allkeys-lru maxmemory 1 ; sleep => 0 UNLINK k? | UNLINK k?`,
  'an expired field gives HDEL': `
    debug set-active-expire 0 => 0
    hsetex h px 1 fields 6 a 1 b 1 c 1 d 1 k? 1 k! 1 => 6 hsetex h PXAT +0m fields 6 a 1 b 1 c 1 d 1 k? 1 k? 1
    sleep => 0
    hgetall h => 0
    hget h a => 0 HDEL h a
    hgetex h ex 600 fields 1 b => 0 HDEL h b
    hincrby h c 1 => 1 MULTI | HDEL h c | hincrby h c 1 | EXEC
    hgetdel h fields 2 c d => 1 MULTI | HDEL h d | HDEL h c d | EXEC
    debug set-active-expire 1 ; sleep => 0 HDEL h k? | HDEL h k?`,
  'a group says where its entries ended up': `
    xgroup create x g $ mkstream => 1 xgroup create x g $ mkstream
    b> xreadgroup group g b block 0 streams x > => 1 XGROUP CREATECONSUMER x g b
    xadd x 1 f v => 2 xadd x 1 f v | MULTI | XCLAIM x g b 0 1-0 ${CLAIMED} 0-0 | XGROUP SETID x g 1-0 ENTRIESREAD 1 | EXEC
    xadd x 2-* f v => 1 xadd x 2-0 f v
    xreadgroup group g c noack streams x > => 2 MULTI | XGROUP SETID x g 2-0 ENTRIESREAD 2 | XGROUP CREATECONSUMER x g c | EXEC
    xclaim x g c 0 1 justid => 1 XCLAIM x g c 0 1 ${CLAIMED} 2-0
    xclaim x g c 0 9 lastid 3 => 1 XGROUP SETID x g 3-0 ENTRIESREAD 2
    xnack x g fail ids 1 1 => 1 xnack x g fail ids 1 1
    xdel x 1 => 1 xdel x 1
    xautoclaim x g c 0 0 => 1 XACK x g 1-0`,
  'what Redis leaves out': `
    bitfield b overflow fail incrby u2 0 100 => 0
    xadd x 1 f v ; xadd x 2 f v ; xgroup create x g 0 => 3 xadd x 1 f v | xadd x 2 f v | xgroup create x g 0
    xclaim x g c 0 1 => 1
    xclaim x g c 0 1 force justid => 1 XCLAIM x g c 0 1 ${CLAIMED} 0-0
    xreadgroup group g c streams x 0 => 0
    xtrim x minid ~ 2 delref => 1 xtrim x minid = 1-0 delref
    xclaim x g c 0 2 force justid ; xdel x 2 => 2 XCLAIM x g c 0 2 ${CLAIMED} 0-0 | xdel x 2
    xdelex x delref ids 1 2 => 0`,
};

function engineServer() {
  const engine = createEngine({ seed: 1, clock: 'manual', now: START_MS });
  const effects = effectsOf(engine);
  return {
    start: START_MS,
    connect: async () => new EngineConnection(engine),
    settle: async () => {},
    sleep: async (ms) => engine.clock.advance(ms),
    take: async () => effects.splice(0),
    unsavedChanges: async () => serverOf(engine).keyspace.changes,
    stop: async () => engine.close(),
  };
}

async function realServer() {
  const redis = await startRedis(configArguments(TAPPABLE));
  const [tap, control] = await Promise.all([ReplicationTap.open(redis.port), SocketConnection.open(redis.port)]);
  return {
    start: Date.now(),
    connect: () => SocketConnection.open(redis.port),
    settle: (connections) => settle(control, connections),
    sleep,
    take: () => tap.take(),
    unsavedChanges: () => tap.unsavedChanges(),
    stop: () => redis.stop(),
  };
}

/** The keys `k?` and `k!` go in an order of the server's own, so both are shown as the first. */
function shown({ db, argv }, start) {
  const minutesFromStart = (time) => `+${Math.round((time - start) / 60_000)}m`;
  const words = argv.map((word) =>
    word
      .split(' ')[0]
      .replace(/^1\d{12}\b/, minutesFromStart)
      .replace('k!', 'k?'),
  );
  return `${db ? `${db}: ` : ''}${words.join(' ')}`;
}

async function play(server, lines) {
  const clients = new Map();
  const results = [];
  for (const line of lines) {
    const [, request, name = 'main', commands] = /^((?:(\w)> )?(.*)) =>/.exec(line);
    if (!clients.has(name)) clients.set(name, await server.connect());
    const before = await server.unsavedChanges();
    for (const command of commands.split(' ; ')) {
      if (command === 'sleep') await server.sleep(500);
      else clients.get(name).send(encodeCommand(splitInline(command)));
    }
    await server.settle([...clients.values()]);
    const effects = (await server.take()).map((effect) => shown(effect, server.start));
    results.push(`${request} => ${(await server.unsavedChanges()) - before} ${effects.join(' | ')}`.trim());
  }
  return results;
}

const SERVERS = { 'the engine': engineServer, ...(LIVE && { Redis: realServer }) };

describe.each(Object.keys(SERVERS))('in %s', (name) => {
  test.each(Object.keys(CASES))('%s', async (title) => {
    const lines = CASES[title].trim().split(/\n */);
    const server = await SERVERS[name]();
    try {
      expect(await play(server, lines)).toEqual(lines);
    } finally {
      await server.stop();
    }
  });
});
