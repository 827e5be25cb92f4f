import { scenario } from '../../support/conformance.js';
import { entries, LAST_ID } from './helpers.js';

scenario('a producer is tracked even if its first XADD fails', [
  `XADD s ${LAST_ID} f v`,
  'XADD s IDMP p i * f v',
  'XINFO STREAM s',
]);

scenario(
  'XAUTOCLAIM looks the key up before it reads its arguments',
  ['sub> PSUBSCRIBE *', 'XAUTOCLAIM s g c x -', 'SET s x', 'XAUTOCLAIM s g c x -'],
  { config: { 'notify-keyspace-events': 'Em' } },
);

scenario('a trim can leave a node with no live entry', [
  ...entries(3),
  'XDEL s 3',
  'XTRIM s MINID 3',
  'XINFO STREAM s',
  'XREAD STREAMS s +',
  'XTRIM s MAXLEN 0',
  'XINFO STREAM s',
  'XADD s 4 f v',
  'XINFO STREAM s',
]);
