import { SLOT_COUNT } from '../base/slots.js';
import { LAZY_FREE_THRESHOLD } from '../keyspace/lazy-free.js';
import type { CursorOrder, Place, RoutingEvent, Sentences, TraceEvent } from './events.js';
import { REPLICATION_SENTENCES } from './replication-sentences.js';
import { VALUE_SENTENCES } from './value-sentences.js';
import { backwards, binary, counted, figure, named, span } from './wording.js';

function bucketAt({ table, bucket }: Place, isRehashing: boolean): string {
  return isRehashing ? `bucket ${bucket} of the ${table === 'main' ? 'old' : 'new'} table` : `bucket ${bucket}`;
}

function heldBy(key: string | undefined): string {
  return key === undefined ? 'the flushed database' : `the value of "${key}"`;
}

const CURSORS: Record<CursorOrder, string> = {
  reversed: 'The cursor',
  counting: 'The counting cursor',
  own: 'Your cursor',
};

const ROUTING_OUTCOMES: Record<RoutingEvent['outcome'], (address?: string) => string> = {
  served: () => 'This node serves it.',
  moved: (address) => `That slot belongs to ${address}, so the client is told to go there from now on.`,
  ask: (address) =>
    `That slot is on its way to ${address} and the key is not here, so the client is sent there this once.`,
  'cross-slot': () => 'Another key of the command is in another slot, and a command may use only one.',
  unstable: () => "That slot is on the move, and only some of the command's keys are here.",
  unowned: () => 'No node owns that slot.',
  down: () => 'The cluster is down, so no node serves it.',
  'read-only': () => 'The cluster is down, so it may only be read.',
};

const KEPT_DEAD = {
  replica: '. A replica does not remove it: that waits for a DEL from the master.',
  pause: '. Writes are paused, so it is not removed yet.',
};

const SENTENCES: Sentences<TraceEvent> = {
  ...VALUE_SENTENCES,
  ...REPLICATION_SENTENCES,

  'command-started': ({ line }) => `The engine runs ${line}.`,
  reply: ({ text }) => text,
  note: ({ text }) => text,
  mistake: ({ text }) => text,

  'key-hashed': ({ key, hash, bucket, buckets }) => {
    if (buckets === 0) return `"${key}" hashes to …${binary(hash, 8)}, but the table has no buckets yet.`;
    const bits = Math.log2(buckets);
    return `"${key}" hashes to …${binary(hash, Math.max(8, bits))}. With ${figure(buckets)} buckets only the last ${bits} bits count: ${binary(hash, bits)}, which is bucket ${bucket}.`;
  },
  'chain-walked': ({ key, places, passed, isFound }) => {
    if (places.length === 0) return `The table is empty, so "${key}" is not in it.`;
    const isRehashing = places.length > 1;
    const where = places.map((place) => bucketAt(place, isRehashing)).join(', then ');
    const walk = `The lookup walks ${where}${passed.count > 0 ? `, past ${named(passed)}` : ''}${passed.count > 0 || isRehashing ? ',' : ''}`;
    return isFound ? `${walk} and finds "${key}".` : `${walk} and does not find "${key}". It could be nowhere else.`;
  },
  'entry-added': ({ key, place, chainLength, isRehashing }, entry) => {
    const collision = chainLength > 1 ? `, ahead of ${counted(chainLength - 1, `other ${entry}`)}: a collision` : '';
    const why = isRehashing ? ` New ${entry}s never go into the old table, so it only empties.` : '';
    return `"${key}" goes to the head of ${bucketAt(place, isRehashing)}${collision}.${why}`;
  },
  'entry-removed': ({ key }) => `"${key}" is taken out of its chain, so no lookup can find it now.`,
  'resize-begun': ({ entries, from, to }, entry) => {
    if (from === 0) return `The table gets its first ${figure(to)} buckets, now that it has something to hold.`;
    const why =
      to < from
        ? `${entries === 1 ? 'is' : 'are'} a waste of memory`
        : entries < from
          ? 'will not be enough'
          : 'make a full table';
    return `${counted(entries, entry)} in ${figure(from)} buckets ${why}, so a second table of ${figure(to)} is made. The ${entry}s will move a bucket at a time.`;
  },
  'resize-put-off': ({ entries, buckets, reason }, entry) =>
    `${counted(entries, entry)} in ${figure(buckets)} buckets make a full table, but ${reason === 'maxmemory' ? 'a larger one would not fit under maxmemory' : 'resizing is switched off'}, so the chains grow instead.`,
  'bucket-moved': ({ bucket, count, moves, left }, entry) => {
    const listed = moves.map((move) => `"${move.key}" to ${move.bucket}`).join(', ');
    const more = count > moves.length ? ` and ${figure(count - moves.length)} more` : '';
    return `Old bucket ${bucket} moves to the new table: ${listed}${more}. That leaves ${counted(left, entry)} to move.`;
  },
  'resize-finished': ({ buckets }) =>
    `The old table is empty, so it is dropped and the new one, of ${figure(buckets)} buckets, takes its place.`,
  'bucket-visited': ({ order, place, isRehashing, found, again }) => {
    const visit = `${CURSORS[order]} visits ${bucketAt(place, isRehashing)}`;
    if (found.count === 0) return `${visit}, which is empty.`;
    const repeats = again.count > 0 ? ` This scan has met ${named(again)} before.` : '';
    return `${visit} and takes the whole chain: ${named(found)}.${repeats}`;
  },
  'cursor-stepped': ({ order, cursor, next, bits }) => {
    if (order === 'own')
      return `Your cursor goes from ${cursor} to ${next}${next === 0 ? ', which ends its scan' : ''}.`;
    if (order === 'counting') {
      return next === 0
        ? `${cursor} is at or past the last bucket, so the counting cursor is finished.`
        : `The counting cursor adds one: ${cursor} becomes ${next}.`;
    }
    const [from, to] = [binary(cursor, bits), binary(next, bits)];
    const start = `Cursor ${cursor} ${cursor >>> bits === 0 ? 'is' : 'ends in'} ${from}, or ${backwards(from)} backwards.`;
    return next === 0
      ? `${start} Adding one overflows to 0, so the table is finished.`
      : `${start} Adding one gives ${backwards(to)}, which turned round again is ${to}: cursor ${next}.`;
  },

  'key-filtered': ({ key, by, wanted }) =>
    `"${key}" ${by === 'match' ? `does not match "${wanted}"` : `is not of type "${wanted}"`}, so it is left out. It still counts towards COUNT.`,
  'page-ended': ({ cursor, examined, count }, entry) => {
    const seen = `The page ends after ${counted(examined, entry)}`;
    if (cursor === 0) return `${seen}, because the cursor is back at 0: the scan is over.`;
    const why =
      examined >= count ? `that is enough for COUNT ${count}` : `it has taken ten steps for each ${entry} asked for`;
    return `${seen}, because ${why}. The scan goes on from cursor ${cursor}.`;
  },
  'keys-listed': ({ examined, matched }) =>
    `KEYS looks at ${counted(examined, 'key')} in one go and keeps ${figure(matched)}. Every other client waits meanwhile.`,

  'deadline-set': ({ key, left }) =>
    `"${key}" gets a deadline ${span(Math.max(0, left))} from now. It is only noted in a second table; no timer is set.`,
  'deadline-dropped': ({ key, keyRemains }) =>
    keyRemains ? `"${key}" loses its deadline, so it will not expire.` : `The deadline of "${key}" goes with it.`,
  'key-found-dead': ({ key, deadFor, keptBy }) =>
    `The deadline of "${key}" passed ${span(deadFor)} ago, so the command treats it as missing${keptBy ? KEPT_DEAD[keptBy] : ': lazy expiry.'}`,
  'expiry-sampled': ({ sampled, dead, isPassOver }) => {
    const found = dead.count === 0 ? 'none dead' : `${figure(dead.count)} dead, to be removed: ${named(dead)}`;
    const next = isPassOver ? 'That ends a pass over the deadlines.' : 'It looks again at once only if many were dead.';
    return `Active expiry looks at ${counted(sampled, 'deadline')} and finds ${found}. ${next}`;
  },

  'value-freed': ({ key, effort }) => {
    const freed = `The engine frees ${heldBy(key)}, ${counted(effort, 'piece')}, while every client waits.`;
    if (key === undefined) {
      return `${freed} Outside a transaction or script, Redis would use another thread, and only this client would wait.`;
    }
    return effort <= LAZY_FREE_THRESHOLD
      ? `${freed} Up to ${LAZY_FREE_THRESHOLD} pieces, that costs less than queueing it.`
      : `${freed} This removal was not asked to be lazy.`;
  },
  'value-queued': ({ key, effort }) =>
    `The engine queues ${heldBy(key)}, ${counted(effort, 'piece')}, to be freed later, because ${key === undefined ? 'the flush is a lazy one' : `that is more than ${LAZY_FREE_THRESHOLD}`}. No client waits for it.`,
  'value-released': ({ key, elements, isFinished, bucketBytes }) => {
    const freed = `Between commands, the engine frees ${counted(elements, 'element')} of ${heldBy(key)}.`;
    if (isFinished) return `${freed} Nothing is left, so it leaves the queue.`;
    const buckets = bucketBytes ? ` Its buckets, ${counted(bucketBytes, 'byte')} in all, go only at the end.` : '';
    return `${freed} The rest waits for the next slice.${buckets}`;
  },

  'eviction-candidate': ({ key, standing, isPooled }) =>
    `Memory is full, so eviction samples "${key}", ${standing}. ${isPooled ? 'It joins the pool.' : 'The pool is full of better victims.'}`,
  'victim-chosen': ({ key, policy, standing, betterVictims }) => {
    if (standing === undefined) return `"${key}" is evicted, picked at random as ${policy} asks.`;
    const chosen = `"${key}", ${standing} when sampled, is the best victim in the pool, so it is evicted.`;
    if (betterVictims === undefined) return chosen;
    if (betterVictims === 0) return `${chosen} An exact policy would have done no better.`;
    return `${chosen} An exact policy would have taken ${counted(betterVictims, 'other key')} first.`;
  },

  'slot-routed': ({ key, tag, crc, slot, outcome, address }) => {
    const hashed = tag === undefined ? `The CRC16 of "${key}"` : `"${key}" has the hash tag "${tag}". Its CRC16`;
    return `${hashed} is ${crc}, and that modulo ${SLOT_COUNT} is slot ${slot}. ${ROUTING_OUTCOMES[outcome](address)}`;
  },
};

export const STEP_KINDS = Object.keys(SENTENCES) as TraceEvent['kind'][];

/** What happened, and why. `entry` is what the table on show holds. */
export function sentenceFor(event: TraceEvent, entry = 'key'): string {
  return (SENTENCES[event.kind] as (event: TraceEvent, entry: string) => string)(event, entry);
}
