import { INT64_MAX } from '../../base/integers.js';
import { anyText, InvalidValue, integer, type Kind, oneOf, yesOrNo } from '../../settings/kinds.js';
import { SELDOM_READ } from '../../settings/other-parameters.js';
import { ACTIVE, type Declarations } from '../../settings/parameters.js';
import { redis74 } from '../redis-7.4/index.js';

/** A parameter that would do nothing here is refused any value but its default, since taking it would mislead. */
function fixed(
  kind: Kind,
  defaultText: string,
  reason: string,
  traits?: Declarations[string][2],
): Declarations[string] {
  const parse: Kind['parse'] = (text, current) => {
    const value = kind.parse(text, current);
    if (kind.format(value) !== defaultText) throw new InvalidValue(reason);
    return value;
  };
  return [{ ...kind, parse }, defaultText, traits];
}

function alsoCalled(alias: string, [kind, defaultText]: Declarations[string]): Declarations[string] {
  return [kind, defaultText, { alias }];
}

const IMMUTABLE = { lock: 'immutable' } as const;
const port = integer(0, 65_535);
const size = integer(-1, INT64_MAX);
const count = integer(0, INT64_MAX);
const ONE_ADDRESS = 'a node has one address for all; use cluster-announce-ip and cluster-announce-port';
const ONE_LOG_FORMAT = 'the log has only the legacy format';

export const parameters: Declarations = {
  ...redis74.parameters,
  'slowlog-log-slower-than': alsoCalled('commandlog-execution-slower-than', ACTIVE['slowlog-log-slower-than']),
  'slowlog-max-len': alsoCalled('commandlog-slow-execution-max-len', ACTIVE['slowlog-max-len']),
  masterauth: [anyText, '', { alias: 'primaryauth' }],
  masteruser: [anyText, '', { alias: 'primaryuser' }],
  'availability-zone': [anyText, ''],
  'extended-redis-compatibility': [yesOrNo, 'no'],
  'commandlog-request-larger-than': [size, '1048576'],
  'commandlog-reply-larger-than': [size, '1048576'],
  'commandlog-large-request-max-len': [count, '128'],
  'commandlog-large-reply-max-len': [count, '128'],
  'shutdown-on-sigint': SELDOM_READ['shutdown-on-sigint'],
  'shutdown-on-sigterm': SELDOM_READ['shutdown-on-sigterm'],
  'io-threads': [integer(1, 256), '1'],
  'cluster-blacklist-ttl': [size, '60'],
  'import-mode': fixed(yesOrNo, 'no', 'import mode is not supported'),
  'cluster-databases': fixed(integer(1), '1', 'a cluster has one database', IMMUTABLE),
  'cluster-announce-client-ipv4': fixed(anyText, '', ONE_ADDRESS),
  'cluster-announce-client-ipv6': fixed(anyText, '', ONE_ADDRESS),
  'cluster-announce-client-port': fixed(port, '0', ONE_ADDRESS),
  'cluster-announce-client-tls-port': fixed(port, '0', ONE_ADDRESS),
  'hash-seed': fixed(anyText, '', "use the engine's seed", IMMUTABLE),
  'log-format': fixed(oneOf('legacy', 'logfmt', 'json'), 'legacy', ONE_LOG_FORMAT),
  'log-timestamp-format': fixed(oneOf('legacy', 'iso8601', 'milliseconds'), 'legacy', ONE_LOG_FORMAT),
  'rdb-version-check': fixed(oneOf('strict', 'relaxed'), 'strict', 'a dump of an unknown version is always refused'),
  'rdma-port': fixed(port, '0', 'RDMA is not supported'),
  'tls-auto-reload-interval': fixed(integer(), '0', 'certificates are read once'),
  unixsocketgroup: fixed(anyText, '', "a socket's group is never changed", IMMUTABLE),
};
