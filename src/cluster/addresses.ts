import type { Bytes } from '../base/bytes.js';
import type { Client } from '../server/client.js';
import type { Member } from './member.js';

const LOOPBACK = '127.0.0.1';

export function portOf({ server }: Member): number {
  return server.settings['cluster-announce-port'] || Number(server.config.get('port'));
}

/** All nodes are on one machine, so the address by which `asker` reached one of them serves for the others. */
export function ipOf({ server }: Member, asker?: Client): Bytes {
  const reached = /^(?:\[(?:::ffff:)?(.+)\]|([\d.]+)):\d+$/.exec(asker?.peer.localAddress ?? '');
  return server.settings['cluster-announce-ip'] || (reached?.[1] ?? reached?.[2] ?? LOOPBACK);
}

/** The host that `asker` is sent to for `member`, in the form that its own node prefers. */
export function endpointOf(member: Member, asker: Client): Bytes {
  const preferred = asker.server.settings['cluster-preferred-endpoint-type'];
  if (preferred === 'hostname') return member.server.settings['cluster-announce-hostname'] || '?';
  return preferred === 'ip' ? ipOf(member, asker) : '';
}
