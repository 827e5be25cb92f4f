/**
 * Puts a prototype between `heir` and `base`, whose members `fill` adds when something first looks for one. Until then
 * a proxy stands in its place. Afterwards the proxy is gone, and costs nothing.
 *
 * `fill` must add no symbol, no `then` and nothing that `base` has. So `await` and `String` need not call it.
 */
export function inheritAtFirstUse(heir: object, base: object, fill: (prototype: object) => void): void {
  const prototype = Object.create(base);

  function filled(): object {
    if (Object.getPrototypeOf(heir) === standIn) {
      fill(prototype);
      Object.setPrototypeOf(heir, prototype);
    }
    return prototype;
  }

  const holderOf = (name: string | symbol): object =>
    typeof name === 'symbol' || name === 'then' || name in base ? prototype : filled();

  const standIn: object = new Proxy(prototype, {
    get: (_, name, receiver) => Reflect.get(holderOf(name), name, receiver),
    has: (_, name) => Reflect.has(holderOf(name), name),
    ownKeys: () => Reflect.ownKeys(filled()),
    getOwnPropertyDescriptor: (_, name) => Reflect.getOwnPropertyDescriptor(holderOf(name), name),
  });
  Object.setPrototypeOf(heir, standIn);
}
