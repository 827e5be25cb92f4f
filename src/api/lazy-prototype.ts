/**
 * Puts a prototype between `heir` and `base`, whose members `fill` adds when something first looks for one. Until then
 * a proxy stands in its place. Afterwards the proxy is gone, and costs nothing.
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

  const standIn: object = new Proxy(prototype, {
    get: (_, name, receiver) => Reflect.get(filled(), name, receiver),
    has: (_, name) => Reflect.has(filled(), name),
    ownKeys: () => Reflect.ownKeys(filled()),
    getOwnPropertyDescriptor: (_, name) => Reflect.getOwnPropertyDescriptor(filled(), name),
  });
  Object.setPrototypeOf(heir, standIn);
}
