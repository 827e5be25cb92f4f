/** Made at first use, since the first one in a process is slow to make. */
let numbers: Intl.NumberFormat | undefined;

export function number(value: number): string {
  numbers ??= new Intl.NumberFormat('en-US');
  return numbers.format(value);
}

export function counted(count: number, noun: string): string {
  return `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function percent(share: number): string {
  return `${Number((100 * share).toFixed(1))}%`;
}

/** In the largest unit of which there is `least`, to about three digits. */
function scaled(value: number, units: [name: string, size: number, least: number][]): string {
  const [name, size] = units.findLast(([, size, least]) => value >= size * least) ?? units[0];
  const amount = value / size;
  return `${Number(amount.toFixed(amount < 100 ? 1 : 0))}${name}`;
}

export function size(bytes: number): string {
  return scaled(
    bytes,
    ['B', 'KB', 'MB', 'GB', 'TB'].map((name, power) => [name, 1024 ** power, 1]),
  );
}

export function duration(ms: number): string {
  return scaled(ms, [
    ['ms', 1, 1],
    ['s', 1000, 1],
    ['m', 60_000, 1],
    ['h', 3_600_000, 1],
    ['d', 86_400_000, 2],
  ]);
}
