import { scenario } from '../../support/conformance.js';
import { LAST_ID } from './helpers.js';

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
