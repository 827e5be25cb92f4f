// The quicksort of Bentley and McIlroy ("Engineering a Sort Function", 1993). It is not stable, and that is why it is
// here: when Redis needs only part of a sorted list, equal items come in the order that this algorithm leaves them.

const FEWEST_PARTITIONED = 7;
const MOST_WITH_THREE_SAMPLES = 40;

type Compare<T> = (a: T, b: T) => number;

function swap<T>(items: T[], a: number, b: number): void {
  [items[a], items[b]] = [items[b], items[a]];
}

function insertionSort<T>(items: T[], from: number, to: number, compare: Compare<T>): void {
  for (let next = from + 1; next < to; next++) {
    for (let at = next; at > from && compare(items[at - 1], items[at]) > 0; at--) swap(items, at - 1, at);
  }
}

/** The place of the middle item, the median of three, or the median of three medians, by the length of the range. */
function pivotPlace<T>(items: T[], from: number, to: number, compare: Compare<T>): number {
  const order = (a: number, b: number): number => compare(items[a], items[b]);
  const median = (a: number, b: number, c: number): number => {
    if (order(a, b) < 0) return order(b, c) < 0 ? b : order(a, c) < 0 ? c : a;
    return order(b, c) > 0 ? b : order(a, c) < 0 ? a : c;
  };
  const length = to - from;
  const middle = from + (length >> 1);
  if (length === FEWEST_PARTITIONED) return middle;
  if (length <= MOST_WITH_THREE_SAMPLES) return median(from, middle, to - 1);
  const step = length >> 3;
  const around = (place: number): number => median(place - step, place, place + step);
  return median(around(from + step), around(middle), around(to - 1 - step));
}

/** Leaves the lesser items, those equal to the pivot, then the greater ones. Returns the range of the equal ones. */
function partition<T>(items: T[], from: number, to: number, compare: Compare<T>): [start: number, end: number] {
  swap(items, from, pivotPlace(items, from, to, compare));
  const pivot = items[from];
  // Equal items gather at both ends while `low` and `high` close in, and are brought to the middle afterwards.
  let [leftEqualEnd, low, high, rightEqualStart] = [from + 1, from + 1, to - 1, to];
  for (;;) {
    for (; low <= high; low++) {
      const order = compare(items[low], pivot);
      if (order > 0) break;
      if (order === 0) swap(items, leftEqualEnd++, low);
    }
    for (; low <= high; high--) {
      const order = compare(items[high], pivot);
      if (order < 0) break;
      if (order === 0) swap(items, high, --rightEqualStart);
    }
    if (low > high) break;
    swap(items, low++, high--);
  }
  const lesser = low - leftEqualEnd;
  const greater = rightEqualStart - low;
  const swapEnds = (start: number, end: number, count: number): void => {
    for (let i = 0; i < count; i++) swap(items, start + i, end - count + i);
  };
  swapEnds(from, low, Math.min(leftEqualEnd - from, lesser));
  swapEnds(low, to, Math.min(to - rightEqualStart, greater));
  return [from + lesser, to - greater];
}

/** What would lie from `start` up to `end` if `items` were sorted. It reorders `items`. A whole list sorts stably. */
export function sortedSlice<T>(items: T[], start: number, end: number, compare: Compare<T>): T[] {
  if (start === 0 && end >= items.length) return items.sort(compare);
  const unsorted = [[0, items.length]];
  for (let range = unsorted.pop(); range; range = unsorted.pop()) {
    const [from, to] = range;
    if (to <= start || from >= end) continue;
    if (to - from < FEWEST_PARTITIONED) {
      insertionSort(items, from, to, compare);
    } else {
      const [equalStart, equalEnd] = partition(items, from, to, compare);
      unsorted.push([from, equalStart], [equalEnd, to]);
    }
  }
  return items.slice(start, end);
}
