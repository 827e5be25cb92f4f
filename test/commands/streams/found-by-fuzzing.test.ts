import { scenario } from '../../support/conformance.js';

scenario('XAUTOCLAIM looks the key up before it reads its arguments', ['sub> PSUBSCRIBE *', 'XAUTOCLAIM s g c x -', 'SET s x', 'XAUTOCLAIM s g c x -'], { config: { 'notify-keyspace-events': 'Em' } });
