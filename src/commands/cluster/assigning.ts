import { type Bytes, keyword } from '../../base/bytes.js';
import { arityError, ReplyError } from '../../base/errors.js';
import { SLOT_COUNT } from '../../base/slots.js';
import type { Member } from '../../cluster/member.js';
import { type SlotRange, slotsIn } from '../../cluster/slot-map.js';
import { OK, type Reply, status } from '../../protocol/reply.js';
import type { CommandSpec } from '../../server/declarations/command-table.js';
import { readInteger, readIntegerBetween } from '../arguments.js';
import { ADMIN, inCluster, memberNamed } from './member.js';

const NOT_KNOWN = "I don't know about node";

function readSlot(argument: Bytes): number {
  return readIntegerBetween(argument, 0, SLOT_COUNT - 1, 'ERR Invalid or out of range slot');
}

function masterNamed(self: Member, id: Bytes, complaint?: string): Member {
  const member = memberNamed(self, id, complaint);
  if (member.master) throw new ReplyError('ERR Target node is not a master');
  return member;
}

function setSlot(self: Member, argv: Bytes[]): Reply {
  if (self.master) throw new ReplyError('ERR Please use SETSLOT only with masters.');
  const slot = readSlot(argv[2]);
  const action = keyword(argv[3]);
  if (action === 'migrating' && argv.length === 5) {
    if (!self.owns(slot)) throw new ReplyError(`ERR I'm not the owner of hash slot ${slot}`);
    self.migrating.set(slot, masterNamed(self, argv[4], NOT_KNOWN));
  } else if (action === 'importing' && argv.length === 5) {
    if (self.owns(slot)) throw new ReplyError(`ERR I'm already the owner of hash slot ${slot}`);
    self.importing.set(slot, masterNamed(self, argv[4], NOT_KNOWN));
  } else if (action === 'stable' && argv.length === 4) {
    self.migrating.delete(slot);
    self.importing.delete(slot);
    self.topology.gossip(self, [slot]);
  } else if (action === 'node' && argv.length === 5) {
    const owner = masterNamed(self, argv[4]);
    if (self.owns(slot) && owner !== self && self.keyCountIn(slot) > 0) {
      throw new ReplyError(
        `ERR Can't assign hashslot ${slot} to a different node while I still hold keys for this hash slot.`,
      );
    }
    self.topology.settleSlot(self, slot, owner);
  } else {
    throw new ReplyError('ERR Invalid CLUSTER SETSLOT action or number of arguments. Try CLUSTER HELP');
  }
  return OK;
}

function* singleSlots(argv: Bytes[]): Iterable<SlotRange> {
  for (const slot of argv.slice(2).map(readSlot)) yield [slot, slot];
}

/** Lazy, because Redis checks each range before it reads the next. */
function* slotRanges(argv: Bytes[]): Iterable<SlotRange> {
  if (argv.length % 2 === 1) throw arityError(`cluster|${keyword(argv[1])}`);
  for (let i = 2; i < argv.length; i += 2) {
    const [first, last] = [readSlot(argv[i]), readSlot(argv[i + 1])];
    if (first > last) throw new ReplyError(`ERR start slot number ${first} is greater than end slot number ${last}`);
    yield [first, last];
  }
}

function changeSlots(self: Member, ranges: Iterable<SlotRange>, isAdding: boolean): Reply {
  const slots = new Set<number>();
  for (const range of ranges) {
    for (const slot of slotsIn(range)) {
      if (isAdding === (self.slots.ownerOf(slot) !== undefined)) {
        throw new ReplyError(`ERR Slot ${slot} is already ${isAdding ? 'busy' : 'unassigned'}`);
      }
      if (slots.has(slot)) throw new ReplyError(`ERR Slot ${slot} specified multiple times`);
      slots.add(slot);
    }
  }
  for (const slot of slots) self.importing.delete(slot);
  self.topology.assign(self, [...slots], isAdding ? self : undefined);
  return OK;
}

function flushSlots(self: Member): Reply {
  if (self.server.keyspace.databases[0].size > 0) {
    throw new ReplyError('ERR DB must be empty to perform CLUSTER FLUSHSLOTS.');
  }
  return changeSlots(self, self.slots.rangesOf(self), false);
}

function setEpoch(self: Member, argv: Bytes[]): Reply {
  const epoch = readInteger(argv[2]);
  if (epoch < 0) throw new ReplyError(`ERR Invalid config epoch specified: ${epoch}`);
  if (self.known.size > 1) {
    throw new ReplyError('ERR The user can assign a config epoch only when the node does not know any other node.');
  }
  if (self.epoch !== 0) throw new ReplyError('ERR Node config epoch is already non-zero');
  self.epoch = epoch;
  return OK;
}

function changingCommands(verb: 'add' | 'del', summary: string): CommandSpec[] {
  return [
    {
      name: `cluster|${verb}slots`,
      usage: 'slot [slot ...]',
      summary: `${summary} some slots.`,
      arity: -3,
      flags: ADMIN,
      run: inCluster((self, argv) => changeSlots(self, singleSlots(argv), verb === 'add')),
    },
    {
      name: `cluster|${verb}slotsrange`,
      usage: 'first last [first last ...]',
      summary: `${summary} ranges of slots.`,
      arity: -4,
      flags: ADMIN,
      run: inCluster((self, argv) => changeSlots(self, slotRanges(argv), verb === 'add')),
    },
  ];
}

export const assigningCommands: CommandSpec[] = [
  {
    name: 'cluster|setslot',
    usage: 'slot IMPORTING node-id | MIGRATING node-id | NODE node-id | STABLE',
    summary: "Begins, ends or calls off a slot's move.",
    arity: -4,
    flags: ADMIN,
    differs:
      "News takes no time to spread. So once the new owner has been given a master's last slot, that master is always a replica already, and refuses SETSLOT. In Redis it usually is.",
    run: inCluster(setSlot),
  },
  ...changingCommands('add', 'Makes this node the owner of'),
  ...changingCommands('del', 'Makes this node forget the owner of'),
  {
    name: 'cluster|flushslots',
    usage: '',
    summary: 'Makes an empty node give up all its slots.',
    arity: 2,
    flags: ADMIN,
    run: inCluster(flushSlots),
  },
  {
    name: 'cluster|set-config-epoch',
    usage: 'epoch',
    summary: 'Gives a new node its epoch, before it meets another.',
    arity: 3,
    flags: ADMIN,
    run: inCluster(setEpoch),
  },
  {
    name: 'cluster|bumpepoch',
    usage: '',
    summary: "Gives this node the highest epoch, so that its claim to a slot beats another's.",
    arity: 2,
    flags: ADMIN,
    run: inCluster((self) => status(`${self.topology.bumpEpoch(self) ? 'BUMPED' : 'STILL'} ${self.epoch}`)),
  },
];
