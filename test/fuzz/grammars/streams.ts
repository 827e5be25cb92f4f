import { hideTimes, LAST_ID } from '../../commands/streams/helpers.js';
import { agreeing, type Grammar, pick, type Rule, sameFrame, weighted } from '../grammar.js';

const timeless = (rule: Rule) => agreeing(rule, (ours, theirs) => sameFrame(hideTimes(ours), hideTimes(theirs)));

const IDS = ['1-0', '1-1', '1-2', '1-3', '1-4', '1-5', 2, '2-1', 3, 0];
const ODD_IDS = [
  LAST_ID,
  '1-18446744073709551615',
  '18446744073709551616',
  '-',
  '+',
  '$',
  '>',
  '',
  'x',
  '1-',
  '01-+1',
  '1\0',
  '1-*',
  '1--01',
  '(1',
  300,
];
const TRIM = '(MAXLEN [~|=] length|MINID [~|=] id) [LIMIT length]';
const FILL = ['XADD stream 1-*', 'XADD $1 1-*', 'XADD $1 (1-*|2-*)', 'XADD $1 (1-*|2-*)', 'XADD $1 (2-*|3-*)']
  .map((start) => `${start} field value`)
  .join(' ; ');
/** An id from the clock would differ between the servers, so `*` is used only after an id from the far future. */
const FROM_THE_FUTURE = "XADD stream 9999999999999-* 'f' 'v' ; ";

export default {
  words: {
    stream: pick(['a', 'a', 'a', 'a', 'b'], ['a', 'b', 'c', '', '\xff\0k']),
    group: pick(['g', 'g', 'g', 'h'], ['g', 'h', '', '__proto__', 'g\0x']),
    consumer: pick(['c', 'd'], ['', '__proto__', '\xff']),
    field: pick(['f'], ['g', '', 1]),
    id: pick([...IDS, ...IDS], [...IDS, ...ODD_IDS]),
    newid: pick(
      ['1-*', '1-*', '2-*', '3-*', '3-300', '300-*', '70000-*'],
      [...IDS, ...ODD_IDS, '0-*', '1-*\0', '1-1-*'],
    ),
    start: pick(['-', '-', 0, 1, '1-2', '(1-1', 2], ['(-', '(', `(${LAST_ID}`, ...ODD_IDS]),
    end: pick(['+', '+', 1, '1-3', '(2', '(2-0', 3], ['(+', '(0-0', '(0', ...ODD_IDS]),
    length: pick([0, 1, 2, 3, 4, 5, 7], [-1, 'x', '9223372036854775807', 100]),
    policy: pick(['KEEPREF', 'DELREF', 'ACKED']),
    // Nothing becomes idle enough while a sequence runs.
    idle: pick([0, 0, 500_000], [-1, 'x', '9223372036854775807', '-9223372036854775808']),
    name: pick(['p', 'q', 'r'], ['', '__proto__']),
  },
  creates: [
    FILL,
    `${FILL} ; XGROUP CREATE $1 'g' 0 ; XGROUP CREATE $1 'h' (0|1-1|$) ; XREADGROUP GROUP 'g' 'c' COUNT (2|4) STREAMS $1 >`,
  ],
  smallConfig: { 'stream-node-max-entries': 3, 'stream-node-max-bytes': 90, 'stream-idmp-maxsize': 2 },
  rules: [
    weighted(0.2, `XADD stream 1-* 'f' 'v'${' ; XADD $1 (1-*|2-*|300-*) field (value|member)'.repeat(12)}`),
    weighted(2, 'XADD stream newid (field value)...'),
    `XADD stream [NOMKSTREAM] [policy] [${TRIM}] newid field value`,
    weighted(0.4, `${FROM_THE_FUTURE}XADD $1 [IDMP name name|IDMPAUTO name] [MAXLEN length] * (field ('v'|'w'))...`),
    weighted(0.2, "XADD stream (IDMP name name|IDMPAUTO name)... [policy] [LIMIT length] newid 'f' 'v'"),
    weighted(0.4, `${FROM_THE_FUTURE}XIDMPRECORD $1 name name (9999999999999|9999999999999-1|9999999999998|X)`),
    weighted(0.3, 'XCFGSET stream [(IDMP-DURATION (100|9000|0|86401|X)|IDMP-MAXSIZE length)...]'),
    weighted(0.5, 'XSETID stream id [ENTRIESADDED (length|int)] [MAXDELETEDID id]'),
    `XTRIM stream ${TRIM} [policy]`,
    'XTRIM stream [policy] (MAXLEN [~] length|MINID [~] id)',
    'XDEL stream id...',
    'XDELEX stream [policy] IDS #id [policy]',
    'XACKDEL stream group [policy] IDS #id',
    weighted(0.2, 'XLEN stream'),
    weighted(0.5, 'XRANGE stream start end [COUNT count]'),
    weighted(0.5, 'XREVRANGE stream end start [COUNT count]'),
    'XREAD [COUNT count] [BLOCK (0|0|milliseconds)] STREAMS (stream (id|$|+)|stream stream (id|$|+) (id|$|+))',
    weighted(
      3,
      timeless('XREADGROUP GROUP group consumer [COUNT count] [CLAIM idle] [[NOACK]] STREAMS stream (>|>|id)'),
    ),
    timeless('XREADGROUP GROUP group consumer [COUNT count] [BLOCK 0] STREAMS (stream >|stream stream > (>|id))'),
    'XGROUP CREATE stream group (id|$) [MKSTREAM] [ENTRIESREAD length]',
    'XGROUP SETID stream group (id|$) [ENTRIESREAD length]',
    weighted(0.3, 'XGROUP DESTROY stream group'),
    weighted(0.6, 'XGROUP (CREATECONSUMER|DELCONSUMER) stream group consumer'),
    'XACK stream group id...',
    weighted(1.5, 'XNACK stream group (SILENT|FAIL|FATAL) IDS #id [RETRYCOUNT int] [FORCE]'),
    timeless('XPENDING stream group [[IDLE idle] start end count [consumer]]'),
    weighted(
      2,
      'XCLAIM stream group consumer idle id... [IDLE (750000|950000|-1|X)|TIME (0|5|-1|9999999999999)] [[RETRYCOUNT int]] [FORCE] [JUSTID] [[LASTID id]]',
    ),
    'XAUTOCLAIM stream group consumer idle start [COUNT count] [JUSTID]',
    weighted(2, timeless('XINFO STREAM stream [FULL|FULL|FULL COUNT count]')),
    'XINFO GROUPS stream',
    timeless('XINFO CONSUMERS stream group'),
    weighted(0.3, '(RENAME|COPY) stream stream'),
    weighted(0.1, 'DEL stream'),
  ],
} satisfies Grammar;
