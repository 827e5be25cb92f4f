import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** Where the package keeps the lab's page, and with it the source files that the lessons link to. */
export function pageFolder(): string {
  return join(dirname(createRequire(import.meta.url).resolve('keyspace-engine/package.json')), 'dist', 'page');
}
