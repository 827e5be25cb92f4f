import type { Bytes } from '../base/bytes.js';
import { ReplyError } from '../base/errors.js';
import { dispatch } from '../server/dispatch/dispatch.js';
import type { Answers } from '../server/network/exchanges.js';
import type { Member } from './member.js';

const UNHEARD = { reply() {}, push() {}, resume() {}, close() {} };

/**
 * Runs requests on another node from inside one of the sender's commands, which cannot wait. Whatever would make Redis
 * wait, such as a pause on the target or the sender being its own target, counts as a timeout.
 */
export function exchangeNow(sender: Member, target: Member, requests: readonly Bytes[][]): Answers {
  const { server } = target;
  const lines: Bytes[] = [];
  if (target === sender) return { lines, failure: 'reading' };
  if (target.isDown || server.isClosed || server.interception?.faults?.refusesConnection()) {
    return { lines, failure: 'writing' };
  }
  // Listeners on the other nodes may call the sender, so they must wait until its command is over.
  for (const other of sender.topology.members) if (other !== sender) sender.server.defer(other.server.holdDeferred());
  const client = server.connect(UNHEARD);
  try {
    for (const argv of requests) {
      server.interception?.scheduler?.expect(client, false);
      const reply = client.isClosed ? undefined : dispatch(client, argv);
      if (reply === undefined) return { lines, failure: 'reading' };
      lines.push(reply instanceof ReplyError ? `-${reply.bytes}` : '+OK');
    }
    return { lines };
  } finally {
    server.disconnect(client);
  }
}
