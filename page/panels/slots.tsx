import type { VNode } from 'preact';
import { SLOT_COUNT } from '../../src/base/slots.js';
import { counted } from '../../src/lab/wording.js';
import { type PanelProps, percent } from './shared.js';

export function Slots({ view: { slots }, event }: PanelProps): VNode {
  if (!slots) return <p class="faint">This engine is not in a cluster.</p>;
  const { nodes, moving, busiest } = slots;
  const routed = event?.kind === 'slot-routed' ? event.slot : undefined;
  const fullestSlot = Math.max(...busiest.map(({ keyCount }) => keyCount));
  const fullestNode = Math.max(1, ...nodes.map(({ keyCount }) => keyCount));
  const at = (slot: number): string => percent(slot / SLOT_COUNT);
  return (
    <>
      <p class="faint">
        Slots 0 to {SLOT_COUNT - 1} and the node that owns each. The spikes are the slots with most keys
        {busiest.length > 0 && `: the tallest is slot ${busiest[0].slot}, with ${busiest[0].keyCount}`}.
      </p>
      <div class="slot-map" aria-hidden="true">
        <div class="spikes">
          {busiest.map(({ slot, keyCount }) => (
            <i key={slot} style={{ left: at(slot), height: percent(keyCount / fullestSlot) }} />
          ))}
        </div>
        <div class="owners">
          {nodes.flatMap(({ ranges }, node) =>
            ranges.map(([first, last]) => (
              <span key={first} data-own={node === slots.node} style={{ left: at(first), width: at(last + 1 - first) }}>
                node {node + 1}
              </span>
            )),
          )}
        </div>
        {routed !== undefined && (
          <>
            <span class="pointer" style={{ left: at(routed) }}>
              ▲
            </span>
            <b class="routed" style={{ left: at(routed), translate: at(-routed) }}>
              slot {routed}
            </b>
          </>
        )}
      </div>
      <ol class="gauges">
        {nodes.map(({ address, ranges, keyCount }, node) => (
          <li key={address}>
            <span>
              <b>Node {node + 1}</b> <code>{address}</code> {node === slots.node && <span class="flag">◂ you</span>}
              <br />
              <span class="faint">slots {ranges.map((ends) => [...new Set(ends)].join('–')).join(', ') || 'none'}</span>
            </span>
            <span class="gauge" style={{ width: percent(keyCount / fullestNode) }} />
            <span>{counted(keyCount, 'key')}</span>
          </li>
        ))}
      </ol>
      {moving.map(({ slot, from, to }) => (
        <p key={slot} class="aside">
          Slot {slot} is on its way from node {from + 1} to node {to + 1}.
        </p>
      ))}
    </>
  );
}
