/** A fake of the usual kind: a `Map`, and a SCAN that deals the matching keys out in tidy pages. */
export class NaiveRedis {
  #data = new Map();

  async mset(values) {
    for (const [key, value] of Object.entries(values)) this.#data.set(key, String(value));
  }

  async mget(keys) {
    return keys.map((key) => this.#data.get(key) ?? null);
  }

  async incr(key) {
    this.#data.set(key, String(Number(this.#data.get(key) ?? 0) + 1));
  }

  async scan(cursor, _match, pattern, _count, count = 10) {
    const keys = [...this.#data.keys()].filter((key) => key.startsWith(pattern.replace(/\*$/, '')));
    const end = Number(cursor) + count;
    return [String(end < keys.length ? end : 0), keys.slice(Number(cursor), end)];
  }
}
