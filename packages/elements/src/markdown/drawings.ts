import { newSlotName, projectNode, type Projection } from "./projection.js";
import { h, type View } from "./view/nodes.js";

/** Draws a finished fence in place of its code. */
export type FenceRenderer = (fence: { code: string; language: string }) => Node | Promise<Node>;

type Drawing = { slot: string; node?: Node; projection?: Projection };

/** What the host's fence renderers have drawn for one element. */
export class Drawings {
  readonly #host: Element;
  readonly #bySlot = new Map<HTMLElement, Drawing>();

  constructor(host: Element) {
    this.#host = host;
  }

  /** A slot for the drawing, which shows `plain` until there is one. */
  view(render: FenceRenderer, fence: { code: string; language: string }, plain: View, failure: string): View {
    const fill = (slot: HTMLElement) => void this.#draw(slot, async () => render(fence));
    return {
      ...h("slot", { "data-failure": failure }, [plain]),
      key: `${fence.language}\n${fence.code}`,
      fill,
    };
  }

  /** Takes the drawings whose fences are gone out of the host's DOM. */
  sweep(): void {
    for (const [slot, drawing] of this.#bySlot) {
      if (this.#host.shadowRoot?.contains(slot)) continue;
      drawing.projection?.remove();
      this.#bySlot.delete(slot);
    }
  }

  /** Call it when the element enters or leaves the page: its drawings may lie outside it. */
  follow(): void {
    for (const drawing of this.#bySlot.values()) this.#place(drawing);
  }

  async #draw(slot: HTMLElement, render: () => Promise<Node>): Promise<void> {
    const drawing: Drawing = { slot: newSlotName() };
    slot.setAttribute("name", drawing.slot);
    this.#bySlot.set(slot, drawing);
    try {
      const node = await render();
      if (!(node instanceof Node)) throw new TypeError("A fence renderer must return a DOM node.");
      drawing.node = node;
      if (node instanceof DocumentFragment) (drawing.node = document.createElement("div")).appendChild(node);
      if (this.#bySlot.has(slot)) this.#place(drawing);
    } catch (error) {
      console.warn("assistant-markdown: a fence renderer failed, so its code is shown.", error);
      slot.classList.add("failed");
    }
  }

  #place(drawing: Drawing): void {
    const { node, slot } = drawing;
    drawing.projection?.remove();
    drawing.projection = node && this.#host.isConnected ? projectNode(this.#host, node, slot) : undefined;
  }
}
