import { type Frame, show } from './resp.js';

/** Removes from a reply whatever may rightly differ between two servers. */
export type Normaliser = (reply: Frame) => Frame;

/** Stands for a value that is not compared byte for byte. */
export function placeholder(description: string): Frame {
  return { type: '', text: `<${description}>` };
}

export function mapScalars(frame: Frame, change: (text: string, scalar: Frame) => Frame): Frame {
  if (frame.items) return { type: frame.type, items: frame.items.map((item) => mapScalars(item, change)) };
  return frame.text === undefined || frame.type === '_' ? frame : change(frame.text, frame);
}

/** Sorts an aggregate, `size` items at a time. Pairs that RESP3 has nested already are sorted one at a time. */
export function sortItems(frame: Frame, size = 1): Frame {
  const { type, items } = frame;
  if (!items) return frame;
  const step = type === '%' ? 2 : items[0]?.items ? 1 : size;
  const groups: [string, Frame[]][] = [];
  for (let i = 0; i < items.length; i += step) {
    const group = items.slice(i, i + step);
    groups.push([group.map(show).join(' '), group]);
  }
  groups.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0));
  return { type, items: groups.flatMap(([, group]) => group) };
}

/** Sorts the page of a SCAN reply and leaves its cursor. */
export function sortPage(frame: Frame, size = 1): Frame {
  if (frame.items?.length !== 2) return frame;
  return { type: frame.type, items: [frame.items[0], sortItems(frame.items[1], size)] };
}

/** Keeps the structure and the wire types only. */
export function typesOnly(frame: Frame): Frame {
  return mapScalars(frame, (_, { type }) => placeholder(type));
}

export function hideNumbers(frame: Frame, low: number, high: number): Frame {
  return mapScalars(frame, (text, scalar) => {
    const inRange = text !== '' && Number(text) >= low && Number(text) <= high;
    return inRange ? placeholder(`${scalar.type}${low}..${high}`) : scalar;
  });
}
