import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type Lesson, lessons, type Step, type View } from '../../src/lab/index.js';
import { labAfter, ofKind, replies } from './support.js';

interface Played {
  before: View;
  steps: Step[];
  after: View;
}

/** Works a stage's answer out from what the engine did, in the words of its choices. */
type Judge = (played: Played) => string | false;

function play({ seed, stages }: Lesson): Played[] {
  const { lab, run } = labAfter([], seed);
  return stages.map(({ setup, lines }) => {
    const failures = run(...setup).filter(
      ({ event }) => event.kind === 'mistake' || ('isError' in event && event.isError),
    );
    expect(failures).toEqual([]);
    return { before: lab.view(), steps: run(...lines), after: lab.view() };
  });
}

const events = <Kind extends Step['event']['kind']>(steps: Step[], kind: Kind) =>
  ofKind(steps, kind).map(({ event }) => event);
const bucketOf = ({ dict }: View, key: string) => dict.main.buckets.find(({ keys }) => keys.includes(key))?.bucket;
const lastReply = ({ steps }: Played) => replies(steps).at(-1)!;
const integer = (played: Played) => lastReply(played).replace('(integer) ', '');
const quoted = (reply: string) => reply.match(/"[^"]*"/g)!;
const nextCursor = (played: Played) => JSON.parse(quoted(lastReply(played))[0]);
const page = (played: Played) => quoted(lastReply(played)).slice(1).sort();
const moves = ({ steps }: Played) => events(steps, 'bucket-moved').flatMap((event) => event.moves);
const yesOrNo = (isSo: boolean) => (isSo ? 'Yes' : 'No');
const inWords = (count: number) => ['None', 'One', 'Two', 'Three'][count];
const isRefused = (reply: string) => reply.startsWith('(error) NOPERM');

function victim({ steps }: Played): string {
  const victims = events(steps, 'victim-chosen');
  expect(victims).toHaveLength(1);
  return victims[0].key;
}

const missedBy =
  (order: string): Judge =>
  ({ after }) => {
    const { isFinished, missed } = after.scans.find((scan) => scan.order === order)!;
    return isFinished && (missed.keys.map((key) => `"${key}"`).join() || 'Nothing');
  };
const deadlineFate: Judge = (played) =>
  integer(played) === '-1'
    ? 'It never expires'
    : Number(integer(played)) * 1000 === played.before.deadlines.shown[0].left && 'It keeps its deadline';
const deletion: Judge = (played) =>
  isRefused(lastReply(played)) ? 'It is refused' : integer(played) === '1' && 'The key is deleted';
const redirection = (reply: string) =>
  ({
    '(error) ASK 2326 127.0.0.1:7001': 'ASK: try node 2, just this once',
    '(error) MOVED 2326 127.0.0.1:7001': 'MOVED: go to node 2 from now on',
  })[reply] ?? false;

const lastWord = (played: Played) => JSON.parse(lastReply(played));
const links = ({ steps }: Played) => events(steps, 'level-walked').flatMap(({ spans }) => spans).length;
const bare = ({ steps }: Played) => replies(steps).map((reply) => reply.replace(/\(integer\) |[()]/g, ''));
const levelTwoOf = ({ skiplist }: View, name: string) =>
  skiplist!.nodes.find(({ member }) => member === name)!.spans[1];

const JUDGES: Record<string, Judge[]> = {
  buckets: [
    ({ after }) => `Bucket ${bucketOf(after, 'apple')}`,
    ({ after }) => bucketOf(after, 'plum') === bucketOf(after, 'apple') && 'It shares the bucket with "apple"',
    ({ steps }) => `${inWords(events(steps, 'chain-walked')[0].passed.count + 1)} keys`,
  ],
  rehash: [
    (played) =>
      played.after.dict.target?.bucketCount === 8 &&
      events(played.steps, 'bucket-moved').length === 1 &&
      'Those of one bucket',
    (played) =>
      moves(played)
        .map(({ key, bucket }) => `"${key}" to ${bucket}`)
        .sort()
        .join(' and '),
    ({ after: { dict } }) => (dict.target ? 'Still two tables' : `One table of ${dict.main.bucketCount} buckets`),
  ],
  cursor: [
    (played) => `Cursor ${nextCursor(played)}`,
    (played) => `Cursor ${nextCursor(played)}`,
    ({ steps }) =>
      events(steps, 'bucket-visited')
        .map(({ place }) => place.bucket)
        .join(', '),
  ],
  counting: [({ after }) => `Bucket ${bucketOf(after, 'a')}`, missedBy('counting'), missedBy('reversed')],
  duplicates: [
    ({ after }) => yesOrNo(bucketOf(after, 'a') === bucketOf(after, 'b')),
    (played) => page(played).join(' and '),
    (played) => nextCursor(played) === '0' && yesOrNo(page(played).includes('"b"')),
  ],
  pages: [
    (played) => `${inWords(page(played).length)} keys`,
    (played) => page(played).length === 0 && nextCursor(played) !== '0' && 'No keys, and a cursor to go on from',
    ({ steps }) => String(events(steps, 'keys-listed')[0].examined),
  ],
  expiry: [
    integer,
    (played) => replies(played.steps)[0] === '(nil)' && `nil and ${integer(played)}`,
    integer,
    ({ steps }) => `About ${events(steps, 'expiry-sampled').reduce((sum, { sampled }) => sum + sampled, 0)}`,
  ],
  ttl: [deadlineFate, deadlineFate, deadlineFate, integer],
  unlink: [
    ({ steps }) => {
      const [{ view }] = ofKind(steps, 'reply');
      return view.lazyFree.count === 0 && view.usedBytes < steps[0].view.usedBytes * 0.6 && 'Before it replies';
    },
    (played) =>
      integer(played) === '0' &&
      played.after.usedBytes > played.before.usedBytes * 0.99 &&
      'The key is gone, but its memory is in use',
    ({ steps, after }) => after.lazyFree.count === 0 && String(events(steps, 'value-released').length),
    ({ after }) => `Only "${after.lazyFree.jobs.map(({ key }) => key)}"`,
  ],
  walls: [
    deletion,
    (played) => lastReply(played) === '"1"' && 'It reads the key',
    deletion,
    (played) => `It sees the name ${quoted(lastReply(played))}`,
    ({ steps }) => isRefused(replies(steps)[0]) && replies(steps)[1] === 'OK' && 'Only the SET',
  ],
  slots: [
    (played) => lastReply(played) === '(error) MOVED 12182 127.0.0.1:7002' && 'It tells us where to go',
    ({ steps }) => replies(steps)[0].includes('CROSSSLOT') && replies(steps)[1] === 'OK' && 'Only the one with braces',
    ({ before, after }) =>
      `${inWords(after.slots!.nodes.filter(({ keyCount }, i) => keyCount > before.slots!.nodes[i].keyCount).length)} node`,
    ({ steps }) => redirection(replies(steps)[1]),
    (played) => redirection(lastReply(played)),
  ],
  lru: [
    (played) => victim(played).startsWith('mid:') && 'No',
    (played) => victim(played).startsWith('old:') && 'An old key',
    (played) => `"${victim(played)}", although it was just read`,
  ],
  listpack: [
    lastWord,
    ({ before, after }) => after.value!.bytes > 3 * before.value!.bytes && 'More than three times as much',
    lastWord,
    lastWord,
  ],
  skiplist: [
    (played) => String(links(played)),
    (played) => inWords(events(played.steps, 'level-walked').length),
    ({ before, after }) => levelTwoOf(before, 'cy') === 4 && `Its span becomes ${levelTwoOf(after, 'cy')}`,
    (played) => links(played) < 30 && 'Fewer than 30',
  ],
  fields: [
    integer,
    (played) => bare(played).join(', '),
    ({ after }) => `Only "${after.fields!.hashes[0].fields.map(({ field }) => field)}"`,
    (played) => integer(played) === '0' && 'The whole key is removed',
  ],
  replica: [
    lastWord,
    (played) => bare(played).join(' and '),
    ({ steps }) => events(steps, 'write-arrived')[0].line,
    ({ after }) => after.replication!.nodes.every(({ keys }) => keys.every(({ key }) => key !== 'order')) && 'Neither',
    (played) => played.after.replication!.nodes[0].role === 'master' && yesOrNo(lastWord(played) === 'paid'),
  ],
};

const hashEnd = (steps: Step[], bits: number) => events(steps, 'key-hashed')[0].hash.toString(2).slice(-bits);
const cursorIn = ({ scans }: View) => scans.find(({ order }) => order === 'reversed')!.cursor;

/** What else a lesson's words say that depends on its seed or on the memory model. */
const CLAIMS: Record<string, (stages: Played[]) => void> = {
  buckets([first, second]) {
    expect([bucketOf(first.before, 'pear'), hashEnd(first.steps, 2), hashEnd(second.steps, 2)]).toEqual([
      1,
      '10',
      '10',
    ]);
  },
  rehash([first, second, third]) {
    expect([hashEnd(first.steps, 3), hashEnd(second.steps, 3)]).toEqual(['111', '101']);
    expect([bucketOf(second.before, 'fig'), third.before.dict.main.entryCount]).toEqual([1, 1]);
  },
  cursor([, , { before, after }]) {
    expect([cursorIn(before), bucketOf(before, 'e'), after.scans[0].duplicates.count]).toEqual([1, 0, 0]);
  },
  counting([first, , third]) {
    expect([bucketOf(first.before, 'a'), first.after.dict.main.bucketCount, cursorIn(third.before)]).toEqual([
      9, 4, 12,
    ]);
    expect(page(third)).toEqual(['"a"', '"b"']);
    expect(third.after.scans.find(({ order }) => order === 'reversed')!.coverage).toContain(2);
  },
  duplicates([{ before }, second, third]) {
    expect([bucketOf(before, 'a'), bucketOf(before, 'b'), cursorIn(before)]).toEqual([0, 4, 8]);
    expect(second.after.scans[0].duplicates.keys).toEqual(['a']);
    expect([bucketOf(third.before, 'b'), cursorIn(third.before)]).toEqual([4, 2]);
  },
  pages([{ before }]) {
    expect([bucketOf(before, 'admin:1'), before.dict.main.bucketCount]).toEqual([3, 16]);
  },
  expiry([, , , { before, after }]) {
    expect([before.deadlines.count, before.deadlines.dead, after.deadlines.dead]).toEqual([510, 10, 10]);
  },
  slots([, , third, fourth]) {
    for (const { keyCount } of third.before.slots!.nodes) expect(Math.abs(keyCount - 100)).toBeLessThan(10);
    expect(third.after.slots!.busiest.slice(0, 2)).toEqual([
      { slot: 3808, node: 0, keyCount: 300 },
      { slot: 2326, node: 0, keyCount: 2 },
    ]);
    expect(replies(fourth.steps).filter((reply) => !reply.includes('ASK'))).toEqual(['"Ann"', 'OK', '"2"']);
  },
  lru(stages) {
    for (const { before, after } of stages) expect(after.eviction!.maxBytes).toBe(before.usedBytes - 1);
    expect(events(stages[0].steps, 'eviction-candidate').map(({ key }) => key.startsWith('old:'))).toEqual(
      Array(5).fill(false),
    );
    expect(stages[2].before.eviction!.pool[0].key).toBe('old:2');
  },
};

test('the lessons keep their names, which links and scripts use', () => {
  expect(lessons.map(({ name }) => name)).toEqual(Object.keys(JUDGES));
});

describe.each(lessons)('$name', (lesson) => {
  test('each stated answer is what the engine does', () => {
    const answers = play(lesson).map((played, i) => JUDGES[lesson.name][i](played));
    expect(answers).toEqual(lesson.stages.map(({ answer }) => answer));
  });

  if (lesson.name in CLAIMS) test('the engine bears out its words', () => CLAIMS[lesson.name](play(lesson)));

  test('each question has two to four choices, the answer among them', () => {
    for (const { choices, answer } of lesson.stages) {
      expect([2, 3, 4]).toContain(new Set(choices).size);
      expect(choices).toContain(answer);
    }
  });

  test('the lab understands every line, and shows all its steps', () => {
    const sentences = play(lesson).flatMap(({ steps }) =>
      steps.filter(({ event, sentence }) => event.kind === 'mistake' || sentence.includes('unrecorded')),
    );
    expect(sentences).toEqual([]);
  });

  test('its source files exist', () => {
    expect(lesson.sources).not.toEqual([]);
    expect(lesson.sources.filter((path) => !existsSync(path))).toEqual([]);
  });
});

test('no skiplist question comes with the marks of a search that its set-up made', () => {
  const lesson = lessons.find(({ name }) => name === 'skiplist')!;
  const views = play(lesson).filter((_, i) => lesson.stages[i].setup.length > 0);
  expect(views.map(({ before: { skiplist } }) => [skiplist.path, skiplist.nodes.length])).toEqual([
    [[], 13],
    [[], 7],
  ]);
});
