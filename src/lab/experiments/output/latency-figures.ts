import { dot, frame, line, ruleY, text } from '@observablehq/plot';
import type { ExperimentRow } from '../result.js';
import type { Figure } from './figure.js';
import { byMeasure, distinct, duration, type Rows, timeScale } from './marks.js';

const ROW_HEIGHT = 30;
const AROUND_THE_ROWS = 120;

/** A row of dots for each of `rows`, from its median to its worst, with a cross at its longest GC pause. */
function percentiles(
  title: string,
  rows: Rows,
  labelOf: (row: ExperimentRow) => string,
  measures: Record<string, string>,
): Figure {
  const points = byMeasure(rows, measures);
  const pauses = byMeasure(
    rows.filter((row) => row.gcLongestUs),
    { gcLongestUs: 'pause' },
  );
  return {
    title,
    legend: Object.values(measures),
    remark: pauses.length > 0 ? '× longest GC pause in this process' : '',
    height: AROUND_THE_ROWS + ROW_HEIGHT * rows.length,
    marginTop: 64,
    marginLeft: 180,
    marginRight: 72,
    x: timeScale([...points, ...pauses], 'value', null),
    y: { domain: rows.map(labelOf), label: null, tickSize: 0, padding: 0.5 },
    marks: [
      ruleY(rows, { y: labelOf, x1: 'p50Us', x2: 'worstUs', stroke: '#bbb', strokeWidth: 2 }),
      dot(points, { y: labelOf, x: 'value', fill: 'measure', r: 5 }),
      dot(pauses, { y: labelOf, x: 'value', symbol: 'times', stroke: '#222', r: 3, dy: -9 }),
      text(rows, { y: labelOf, x: 'worstUs', text: (row) => duration(row.worstUs), dx: 10, textAnchor: 'start' }),
    ],
  };
}

export function growthFigures({ inserts, timeline }: Record<string, Rows>): Record<string, Figure> {
  const inMicros = timeline.map((row) => ({ ...row, pauseUs: Number(row.gcLongestMs) * 1000 || null }));
  const points = byMeasure(inMicros, { worstUs: 'Worst insert, GC apart', pauseUs: 'Longest GC pause' });
  const measures = { p50Us: 'p50', p99Us: 'p99', p999Us: 'p99.9', worstUs: 'worst' };
  const channels = { x: 'keys', y: 'value', fx: 'measure' };
  return {
    stalls: {
      title: 'Stalls while a table grows',
      legend: distinct(inserts, 'subject'),
      marginTop: 84,
      x: { type: 'log', label: 'Keys at the end of each doubling', tickFormat: '~s', ticks: 4, inset: 8 },
      y: timeScale(points, 'value', null),
      fx: { domain: distinct(points, 'measure'), label: null },
      marks: [
        frame({ stroke: '#ccc' }),
        line(points, { ...channels, stroke: 'subject', z: 'subject', strokeWidth: 2 }),
        dot(points, { ...channels, fill: 'subject', r: 2.5 }),
      ],
    },
    percentiles: percentiles('Insert latency, GC pauses apart', inserts, (row) => String(row.subject), measures),
  };
}

export function blockingFigures({ latency }: Record<string, Rows>): Record<string, Figure> {
  const labelOf = (row: ExperimentRow): string => `${row.operation}, ${row.target}`;
  const measures = { p50Us: 'p50', p99Us: 'p99', worstUs: 'worst' };
  return { latency: percentiles("How long another client's PING waits", latency, labelOf, measures) };
}
