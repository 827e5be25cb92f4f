import { type PlotOptions, plot } from '@observablehq/plot';
import { parseHTML } from 'linkedom/worker';

export interface Figure extends Omit<PlotOptions, 'legend'> {
  title: string;
  /** What each colour stands for, in order. */
  legend: readonly string[];
  /** Follows the legend. */
  remark?: string;
}

/** Okabe and Ito's colours, which stay apart for colour-blind readers, and then some darker ones. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000', '#777', '#630', '#508'];
const MARGIN = 12;
const NAMES_PER_LINE = 5;
const LINE_HEIGHT = 18;
const AXIS = { labelAnchor: 'center', labelArrow: 'none' } as const;

/** A plot as an SVG document. Plot's own titles and legends are HTML around the SVG, so these are drawn inside it. */
export function drawFigure({ title, legend, remark = '', height = 380, marginTop = 68, ...options }: Figure): string {
  const moreLegend = LINE_HEIGHT * Math.floor((legend.length - 1) / NAMES_PER_LINE);
  const { document } = parseHTML('<html></html>');
  const svg = plot({
    document,
    width: 760,
    height: height + moreLegend,
    marginTop: marginTop + moreLegend,
    marginLeft: 72,
    marginBottom: 44,
    marginRight: 24,
    color: { type: 'categorical', domain: legend, range: COLOURS.slice(0, legend.length) },
    ...options,
    x: { ...AXIS, labelOffset: 36, ...options.x },
    y: { ...AXIS, labelOffset: 62, ...options.y },
  });
  const element = (name: string, attributes: Record<string, string | number>, text = '') => {
    const made = document.createElementNS('http://www.w3.org/2000/svg', name);
    for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, String(value));
    made.textContent = text;
    return made;
  };
  const key = element('text', { x: MARGIN, y: 44, 'text-anchor': 'start' });
  const placeOf = (i: number): Record<string, number> =>
    i % NAMES_PER_LINE > 0 ? { dx: 16 } : { x: MARGIN, dy: i === 0 ? 0 : LINE_HEIGHT };
  key.append(
    ...legend.map((name, i) => element('tspan', { ...placeOf(i), fill: COLOURS[i] }, `● ${name}`)),
    element('tspan', { dx: 24, fill: '#555' }, remark),
  );
  // Plot's style sheet only fits the plot into a page.
  svg.querySelector('style').remove();
  svg.prepend(element('title', {}, title), element('rect', { width: '100%', height: '100%', fill: 'white' }));
  svg.append(
    element('text', { x: MARGIN, y: 24, 'text-anchor': 'start', 'font-size': 15, 'font-weight': 600 }, title),
    key,
  );
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  svg.setAttribute('style', 'font-size: 12px; color: #222');
  svg.setAttribute('role', 'img');
  // A hundredth of a pixel is fine enough, and halves the file.
  return `${svg.outerHTML.replace(/="[^"]*"/g, (value: string) => value.replace(/(\.\d\d)\d+/g, '$1'))}\n`;
}
