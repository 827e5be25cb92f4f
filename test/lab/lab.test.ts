import { expect, test } from 'vitest';
import { createLab, labHints } from '../../src/lab/index.js';
import { labAfter, ofKind, replies } from './support.js';

const said = (steps) => steps.at(-1).sentence;

test('one seed gives the same steps, and another gives others', () => {
  const stepsFor = (seed: number) =>
    labAfter(['.fill 20'], seed).run('SET k v EX 1', 'SCAN 0', 'RANDOMKEY', '.advance 2s');
  expect(stepsFor(3)).toEqual(stepsFor(3));
  expect(stepsFor(3)).not.toEqual(stepsFor(4));
  const { seed } = createLab();
  expect(createLab({ seed }).seed).toBe(seed);
});

test('a line is read whatever its case, spaces and line end', () => {
  const { run } = labAfter();
  expect(run('\uFEFF  .ADVANCE   2S \r')).toMatchObject([{ sentence: 'The clock has moved on by 2 s.' }]);
  expect(run('', '  ')).toEqual([]);
});

test.each([
  ['GET "k', 'A quote is left open, or text follows a closing one.'],
  ['.advance', 'Write it as: .advance time'],
  ['.advance soon', 'Expected a time such as 500ms, 30s, 5m or 1h, not "soon".'],
  ['.advance 9999h', 'The clock moves at most a year at a time.'],
  ['.fill 1000001', 'Expected a whole number from 1 to 1,000,000, not "1000001".'],
  ['.for 5 4 PING', 'Expected a whole number from 5 to 1,000,000, not "4".'],
  ['.for 1 9 INCR k', 'Stopped at INCR k: ERR value is not an integer or out of range'],
  ['.node 2', 'There is no cluster yet. Start one with .cluster 3'],
  ['.settle', 'No slot is moving. Start with .migrate'],
])('%s is a mistake that loses nothing', (line, sentence) => {
  const { run } = labAfter(['SET k v']);
  expect(run(line)).toMatchObject([{ event: { kind: 'mistake' }, sentence }]);
  expect(replies(run('GET k'))).toEqual(['"v"']);
});

test('a second .migrate cannot leave the first slot half moved', () => {
  const { run } = labAfter(['.cluster 2', '.migrate 1 2']);
  expect(run('.migrate 2 2')).toMatchObject([{ sentence: 'Slot 1 is still moving. End that with .settle' }]);
  expect(run('.settle').at(-1)!.sentence).toContain('Slot 1 now belongs');
});

test('a plain flush says that Redis would keep serving the others', () => {
  const { run } = labAfter(['SET k v']);
  expect(run('FLUSHALL').find(({ event }) => event.kind === 'value-freed')!.sentence).toContain('only this client');
});

test('background work is held, stepped and released', () => {
  const { lab, run } = labAfter(['.hold', '.fill 17', 'SET dying x PX 5', '.advance 1m']);
  const left = () => lab.view().dict.main.entryCount;
  const before = left();
  const [{ event }, ...others] = ofKind(run('.rehash'), 'bucket-moved');
  expect([left(), others]).toEqual([before - event.count, []]);
  expect(said(run('.rehash 99'))).toBe('The resize is over.');
  expect(lab.view().keyCount).toBe(18);
  run('.release', '.advance 100ms');
  expect(lab.view().keyCount).toBe(17);
});

test('.next and .finish carry the cursor of the last SCAN', () => {
  const { lab, run } = labAfter(['.fill 50', '.tick', 'SCAN 0 COUNT 5']);
  const { cursor } = lab.view().scans[0];
  expect(run('.next COUNT 5')[0].sentence).toBe(`The engine runs SCAN ${cursor} COUNT 5.`);
  run('.finish');
  expect(lab.view().scans).toMatchObject([
    { isFinished: true, met: 50, coverage: Array(64).fill(1), duplicates: { count: 0 }, missed: { count: 0 } },
  ]);
});

test('a waiting client is answered by another, or by the clock', () => {
  const { run } = labAfter();
  expect(said(run('BLPOP q 0'))).toMatch(/^The client now waits/);
  expect(said(run('PING'))).toMatch(/^This client still waits/);
  expect(replies(run('.client 2', 'RPUSH q x'))).toEqual(['(integer) 1', '(to client 1) 1) "q"\n2) "x"']);
  expect(replies(run('BLPOP q 1', '.advance 2s'))).toEqual(['(nil)']);
});

test('a long line keeps its first steps and its reply, and counts the rest', () => {
  const { steps, omitted } = labAfter(['.fill 1000']).lab.run('SCAN 0 COUNT 2000');
  expect(steps).toHaveLength(202);
  expect(replies(steps)[0]).toMatch(/\n\(and 901 more lines\)$/);
  expect(said(steps)).toBe(`${omitted.toLocaleString('en-US')} further steps went unrecorded.`);
});

test('a reply also comes on one line', () => {
  const { run } = labAfter(['SET a 1']);
  const [page, error, long] = ofKind(run('SCAN 0', 'LPOP a', '.fill 99', 'KEYS *'), 'reply').map(
    ({ event }) => event.brief,
  );
  expect(page).toBe('["0", ["a"]]');
  expect(error).toMatch(/^\(error\) WRONGTYPE/);
  expect(long).toMatch(/^\[".{198}\.\.\.$/);
});

test("the view follows the client's database and user", () => {
  const { lab, run } = labAfter(['SET a 1', 'SELECT 3', 'MSET a 1 b 1', 'ACL SETUSER ann on nopass', 'AUTH ann x']);
  const databases = [
    { db: 0, keyCount: 1 },
    { db: 3, keyCount: 2 },
  ];
  expect(lab.view()).toMatchObject({ db: 3, user: 'ann', databases });
  run('.client 2');
  expect(lab.view()).toMatchObject({ db: 0, user: 'default', databases });
});

test('a full lab refuses to grow, and can still be emptied', () => {
  const { run } = labAfter(['SETRANGE big 270000000 x']);
  expect(said(run('SET k v'))).toBe('The lab holds at most 256 MB. Delete some keys first.');
  expect(replies(run('DEL big', 'SET k v'))).toEqual(['(integer) 1', 'OK']);
});

test('no control byte of a key reaches a sentence or a view', () => {
  const key = '"\\x1b[2J\\x07\\r\\x9b\\xc2\\x9b"';
  const { run } = labAfter(['CONFIG SET maxmemory 1mb maxmemory-policy allkeys-lru']);
  const steps = run(
    ...[`.for 1 200 SADD ${key} m$i`, `SADD ${key} ${key}`, `EXPIRE ${key} 9`, `SCAN 0 MATCH ${key}`],
    ...[`SCAN 0 TYPE ${key}`, `UNLINK ${key}`, `.fill 1 ${key}`, key, `.advance ${key}`, `.for 1 1 ${key}`],
    ...['CONFIG SET maxmemory 1', '.cluster 2', `GET "{\\x1b}"`],
  );
  const texts: string[] = [];
  JSON.stringify(steps, (_, value) => (typeof value === 'string' ? texts.push(value) : value));
  expect(texts.filter((text) => /[^\P{Cc}\n]/u.test(text))).toEqual([]);
  expect(texts).toContain('\\x1b[2J\\a\\r\\x9b\\xc2\\x9b');
});

test('hints name every action of .help, and the commands', () => {
  const names = labHints().map(({ name }) => name);
  const helped = said(labAfter().run('.help')).match(/^\.\w+/gm);
  expect(names.filter((name) => name.startsWith('.'))).toEqual(helped);
  expect(names).toEqual(expect.arrayContaining(['SET', 'OBJECT ENCODING']));
});
