/** Stands in for a client's function or class that would open real connections. */
export function unsupported(name: string): () => never {
  // Not an arrow function, which `new` would refuse with a message of its own.
  return function refuse() {
    throw new Error(`keyspace-engine has no in-process ${name}`);
  };
}
