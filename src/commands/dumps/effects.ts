import { writeValue } from '../../persistence/values.js';
import type { Effect, EffectListener } from '../../server/effects/effect.js';
import { type DataWriter, Seeding } from '../../server/effects/seeding.js';
import { EffectStream } from '../../server/effects/stream.js';
import type { Server } from '../../server/server.js';
import { FunctionLibraries } from '../scripting/function-libraries.js';
import { writePayload } from './payloads.js';

function dataWriter(server: Server): DataWriter {
  return {
    dump: (value) => writePayload(server, (output) => writeValue(output, value, server.keyspace)),
    libraries: () => server.catalogue.commands.named('function') && (server.used(FunctionLibraries)?.sources ?? []),
  };
}

/**
 * Has `listener` hear the effects of every write from now on. Returns the function that takes it off again.
 *
 * It hears one atomic step at a time, and writes its own SELECT. Active expiry, eviction, SCAN and RANDOMKEY remove each
 * key in a step of its own. A woken client's step follows the one that woke it.
 *
 * To repeat effects, use a client with `repeatsEffects` set. Only such a client may send XADD with both IDMP and an id,
 * or LIMIT after an exact bound.
 */
export function listenToEffects(server: Server, listener: EffectListener): () => void {
  return EffectStream.listen(server, dataWriter(server), listener);
}

/** The commands that would give an empty server this one's keys and function libraries. */
export function describeData(server: Server): Effect[] {
  const seeding = new Seeding(server.keyspace, dataWriter(server));
  seeding.noteAll();
  return seeding.take().filter(({ argv }) => argv[0] === 'RESTORE' || argv[1] === 'LOAD');
}
