import type { Check, Servers } from './servers.js';
import type { Answer } from './source.js';

const ASK = [['CLIENT', 'INFO']];

function databaseIn([info]: Answer[]): string | undefined {
  return typeof info === 'string' ? / db=(\d+) /.exec(info)?.[1] : undefined;
}

/**
 * A check that a client is still in the database it is in now. Other code that shares it can SELECT another, and it can
 * come back from a lost connection in database 0. There is none for a cluster, or if the server will not tell.
 */
export async function guardDatabase(servers: Servers): Promise<Check | undefined> {
  const { isCluster, masters } = await servers.survey();
  const first = isCluster ? undefined : databaseIn(await servers.run(masters[0], ASK));
  if (first === undefined) return undefined;
  return async (link) => {
    const current = databaseIn(await link.run(ASK)) ?? first;
    if (current === first) return;
    throw new TypeError(
      `The client went from database ${first} to ${current}, so the deletion stopped. Use a client of its own, with the database in its options`,
    );
  };
}
