export interface Projection {
  /** The name of the slot, in the anchor's shadow root, that shows the node. */
  slot: string;
  remove(): void;
}

// Random, because two copies of the script may project into one host.
const prefix = `assistant-slot-${Math.random().toString(36).slice(2, 8)}`;
let count = 0;

export function newSlotName(): string {
  return `${prefix}-${++count}`;
}

/**
 * Puts a host's node in the host's own DOM, where its CSS and framework work, and slots it through each
 * of our shadow roots down to that of `anchor`.
 */
export function projectNode(anchor: Element, node: Node, slot: string = newSlotName()): Projection {
  const added: Element[] = [];
  let host = anchor;
  for (let outer; (outer = ourHostOf(host)); host = outer) {
    added.push(host.appendChild(Object.assign(document.createElement("slot"), { name: slot, slot })));
  }
  // Text and fragments cannot name a slot themselves.
  const holder = node instanceof Element ? node : document.createElement("div");
  if (holder !== node) holder.append(node);
  holder.slot = slot;
  added.push(host.appendChild(holder));
  return {
    slot,
    // The host may since have given the same node for another slot.
    remove: () => added.forEach((element) => element.slot === slot && element.remove()),
  };
}

function ourHostOf(element: Element): Element | undefined {
  const root = element.getRootNode();
  return root instanceof ShadowRoot && root.host.localName.startsWith("assistant-") ? root.host : undefined;
}
