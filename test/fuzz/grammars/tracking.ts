import { type Grammar, verbatim, weighted } from '../grammar.js';

export default {
  rules: [
    // BCAST is left to the scenarios, because Redis batches its messages by how a pipeline arrives.
    weighted(3, 'CLIENT TRACKING ON [OPTIN|OPTOUT] [NOLOOP]'),
    weighted(0.5, 'CLIENT TRACKING (OFF|ON|junk) [PREFIX key|REDIRECT (0|-1|junk)|OPTIN OPTOUT]'),
    verbatim('CLIENT TRACKING ON BCAST (PREFIX (Q|QR|R))... [NOLOOP] ; CLIENT TRACKINGINFO ; CLIENT TRACKING OFF'),
    weighted(2, 'CLIENT CACHING (YES|NO)'),
    'CLIENT (GETREDIR|TRACKINGINFO)',
    weighted(4, '(GET|TYPE|LLEN|SCARD) key'),
    weighted(2, '(MGET|EXISTS) key...'),
    weighted(3, 'SET key value [NX]'),
    'DEL key...',
    'RENAME key key',
    'EXPIREAT key unixtime',
    'MOVE key db',
    'SELECT db',
    weighted(0.3, 'SWAPDB db db'),
    weighted(0.3, '(FLUSHDB|FLUSHALL) [ASYNC]'),
  ],
} satisfies Grammar;
