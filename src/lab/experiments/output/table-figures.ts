import { barX, barY, dot, frame, line, ruleY, text } from '@observablehq/plot';
import type { ExperimentRow } from '../result.js';
import type { Figure } from './figure.js';
import { byMeasure, distinct, linesAndRings, onEngine, onRedis, type Rows, ringsRemark, timeScale } from './marks.js';

const TICKS_THAT_FIT = 30;
const BAR_HEIGHT = 24;
const AROUND_THE_BARS = 140;
const ROOM_FOR_A_FIGURE = 56;

function lookupCost(title: string, rows: Rows, x: string, label: string): Figure {
  const measures = { comparedPerHit: 'a hit', comparedPerMiss: 'a miss' };
  return {
    title,
    legend: Object.values(measures),
    height: 320,
    x: { label, zero: true },
    y: { label: 'Entries compared', grid: true, zero: true, nice: true },
    marks: linesAndRings(byMeasure(rows, measures), x, 'value', 'measure'),
  };
}

export function chainFigures({ loads, rehash, lengths }: Record<string, Rows>): Record<string, Figure> {
  const channels = { fx: 'load', x: 'length', y: 'percent' };
  const entries = byMeasure(rehash, { inOld: 'old table', inNew: 'new table' });
  const common = lengths.filter((row) => Number(row.percent) >= 0.1);
  const bars = distinct(common, 'length').map(Number);
  const stride = Math.ceil((bars.length * distinct(common, 'load').length) / TICKS_THAT_FIT);
  const ticks = bars.filter((length) => length % stride === 0);
  return {
    lengths: {
      title: 'Buckets by the length of their chain',
      legend: distinct(lengths, 'target'),
      height: 340,
      marginTop: 84,
      fx: { label: null, tickFormat: (load) => `load ${load}` },
      x: { type: 'band', label: 'Chain length', ticks },
      y: { label: '% of buckets', grid: true, nice: true },
      marks: [
        barY(onEngine(common), { ...channels, fill: 'target' }),
        dot(onRedis(common), { ...channels, stroke: 'target', r: 3.5 }),
        ruleY([0]),
      ],
    },
    'cost-by-load': lookupCost('Lookup cost by load factor', loads, 'load', 'Entries for each bucket'),
    'cost-in-rehash': lookupCost('Lookup cost while a full table doubles', rehash, 'lookups', 'Lookups so far'),
    rehash: {
      title: 'Lookups move a full table into one of twice the size',
      legend: distinct(entries, 'measure'),
      remark: ringsRemark(entries),
      height: 320,
      x: { label: 'Lookups so far' },
      y: { label: 'Entries', grid: true, nice: true, tickFormat: '~s' },
      marks: linesAndRings(entries, 'lookups', 'value', 'measure'),
    },
  };
}

function bySelectivity(title: string, pages: Rows, column: string, y: Figure['y']): Figure {
  const countOf = (row: ExperimentRow): string => `COUNT ${row.count}`;
  return {
    title,
    legend: [...new Set(pages.map(countOf))],
    remark: ringsRemark(pages),
    height: 340,
    x: {
      type: 'point',
      label: 'Share of the keys that match',
      tickFormat: (share) => `${+(share * 100).toPrecision(6)}%`,
    },
    y,
    marks: linesAndRings(pages, 'selectivity', column, countOf),
  };
}

export function scanFigures({ pages, cursors }: Record<string, Rows>): Record<string, Figure> {
  const faults = byMeasure(cursors, {
    duplicatePercent: 'Duplicates, % of keys returned',
    missedPercent: 'Missed, % of keys there throughout',
  });
  const longest = Math.max(...faults.map((row) => Number(row.value)));
  const y = (row: ExperimentRow): string => (row.target === 'redis' ? `${row.cursor}, Redis` : String(row.cursor));
  const channels = { fx: 'measure', fy: 'change', x: 'value', y };
  return {
    'empty-pages': bySelectivity('Empty pages in a full SCAN', pages, 'emptyPercent', {
      label: '% of pages',
      grid: true,
      domain: [0, 100],
    }),
    'page-latency': bySelectivity(
      'Time for a page of SCAN, with the round trip if there is one',
      pages,
      'p50Us',
      timeScale(pages, 'p50Us', 'Median'),
    ),
    cursors: {
      title: 'Cursors over a table that changes between pages',
      legend: distinct(cursors, 'cursor'),
      height: AROUND_THE_BARS + BAR_HEIGHT * cursors.length,
      marginTop: 84,
      marginLeft: 132,
      marginRight: 80,
      x: { domain: [0, longest || 1], insetRight: ROOM_FOR_A_FIGURE, ticks: 4, label: null, grid: true },
      y: { domain: [...new Set(cursors.map(y))], label: null, tickSize: 0 },
      fx: { label: null },
      fy: { domain: distinct(cursors, 'change'), label: null },
      marks: [
        frame({ stroke: '#ccc' }),
        barX(faults, { ...channels, fill: 'cursor' }),
        text(faults, { ...channels, text: (row) => `${+row.value.toPrecision(2)}%`, dx: 5, textAnchor: 'start' }),
      ],
    },
  };
}

export function expiryFigures({ timeline }: Record<string, Rows>): Record<string, Figure> {
  const stroke = (row: ExperimentRow): string => `effort ${row.effort}`;
  const channels = { x: (row: ExperimentRow) => Number(row.ms) / 1000, y: 'dead', stroke, z: stroke, strokeWidth: 2 };
  return {
    'dead-keys': {
      title: 'Dead keys left after an expiry wave',
      legend: [...new Set(timeline.map(stroke))],
      remark: onRedis(timeline).length > 0 ? 'solid: engine; dashed: Redis' : '',
      x: { label: 'Seconds after the wave' },
      y: { label: 'Dead keys', grid: true, zero: true, nice: true, tickFormat: '~s' },
      marks: [line(onEngine(timeline), channels), line(onRedis(timeline), { ...channels, strokeDasharray: '5 4' })],
    },
  };
}
