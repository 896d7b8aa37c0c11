import { css, html, nothing, type CSSResult, type ReactiveController, type TemplateResult } from "lit";
import type { Message, NoticeMessage, Turn } from "../../../transport/src/protocol/conversation.js";
import { newSlotName, projectNode, type Projection } from "../markdown/projection.js";
import type { View as LoadedView } from "../shared/lazy-view.js";
import type { Speakers } from "../shared/presentation.js";
import type { AssistantTranscript } from "./transcript.js";

const PICTURE = /^(\.{0,2}\/|https?:|data:image\/|blob:)|\.(avif|gif|jpe?g|png|svg|webp)\b/i;

const styles = css`
  .byline {
    display: flex;
    align-items: center;
    gap: 8px;
    margin-bottom: 6px;
    font-size: max(13px, 0.875em);
    font-weight: 600;
  }
  .input .byline {
    flex-direction: row-reverse;
  }
  .avatar {
    display: grid;
    flex: none;
    place-content: center;
    width: 28px;
    height: 28px;
    overflow: hidden;
    border: 1px solid var(--_border);
    border-radius: 50%;
    background: var(--_surface);
    font-size: 12px;
    line-height: 1;
    white-space: nowrap;
    object-fit: cover;
    -webkit-user-select: none;
    user-select: none;
  }
  .drawn {
    display: contents;
  }
  .notice:has(> .drawn) {
    text-align: start;
  }
`;

/** What a renderer made of one message. */
interface Drawing {
  renderer: unknown;
  message: Message;
  slot: HTMLSlotElement;
  node: Node;
  projection?: Projection;
}

/** What the page adds to a transcript: names, avatars, and the nodes of its renderers. */
export class Presenter implements LoadedView, ReactiveController {
  readonly styles: CSSResult[] = [styles];
  readonly #host: AssistantTranscript;
  /** By the id of the message, since no message has both kinds. */
  readonly #drawings = new Map<string, Drawing>();
  /** The renderer that gave nothing for a message, or failed, and so is not asked again. */
  readonly #blanks = new WeakMap<Message, unknown>();

  constructor(host: AssistantTranscript) {
    this.#host = host;
    host.addController(this);
  }

  /** All that it draws lies inside entries. */
  render(): typeof nothing {
    return nothing;
  }

  speaker(role: keyof Speakers): TemplateResult | undefined {
    const label = this.#host.labels?.[role];
    const avatar = this.#host.avatars?.[role];
    if (!label && !avatar) return undefined;
    return html`<div class="byline">
      ${avatar ? renderAvatar(avatar, role) : nothing}
      ${label ? html`<bdi part="speaker speaker-${role}">${label}</bdi>` : nothing}
    </div>`;
  }

  notice(message: NoticeMessage): HTMLSlotElement | undefined {
    const renderers = this.#host.renderers?.notice ?? {};
    const renderer = Object.hasOwn(renderers, message.kind) ? renderers[message.kind] : undefined;
    if (!renderer || message.status === "inProgress") return undefined;
    return this.#slotFor(message, renderer, () => renderer(message));
  }

  actions(message: Message, turn: Turn): HTMLSlotElement | undefined {
    const renderer = this.#host.renderers?.messageActions;
    return renderer && this.#slotFor(message, renderer, () => renderer(message, turn));
  }

  /** Takes the nodes whose messages are no longer drawn out of the page's DOM. */
  sweep(): void {
    for (const [id, drawing] of this.#drawings) {
      if (this.#host.renderRoot.contains(drawing.slot)) continue;
      drawing.projection?.remove();
      this.#drawings.delete(id);
    }
  }

  // The nodes may lie outside the transcript, so they do not come and go with it by themselves.
  hostConnected(): void {
    for (const drawing of this.#drawings.values()) this.#place(drawing);
  }

  hostDisconnected(): void {
    for (const { projection } of this.#drawings.values()) projection?.remove();
  }

  #slotFor(message: Message, renderer: unknown, draw: () => Node | undefined): HTMLSlotElement | undefined {
    if (this.#blanks.get(message) === renderer) return undefined;
    const known = this.#drawings.get(message.messageId);
    if (known && known.renderer === renderer && isSame(known.message, message)) return known.slot;
    const node = attempt(draw);
    if (!node) return void this.#blanks.set(message, renderer);
    known?.projection?.remove();
    const slot = Object.assign(document.createElement("slot"), { name: newSlotName(), className: "drawn" });
    const drawing = { renderer, message, slot, node };
    this.#drawings.set(message.messageId, drawing);
    this.#place(drawing);
    return slot;
  }

  #place(drawing: Drawing): void {
    if (this.#host.isConnected) drawing.projection = projectNode(this.#host, drawing.node, drawing.slot.name);
  }
}

function renderAvatar(avatar: string, role: keyof Speakers): TemplateResult {
  return PICTURE.test(avatar)
    ? html`<img class="avatar" part="avatar avatar-${role}" src=${avatar} alt="" />`
    : html`<span class="avatar" part="avatar avatar-${role}" aria-hidden="true">${avatar}</span>`;
}

/** A snapshot brings every message again, as a new object. */
function isSame(a: Message, b: Message): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

function attempt(draw: () => Node | undefined): Node | undefined {
  try {
    const node = draw();
    if (!node || node instanceof Element) return node;
    if (!(node instanceof Node)) throw new TypeError("A renderer must return a DOM node.");
    // A fragment would be empty when it is placed a second time.
    const holder = document.createElement("div");
    holder.append(node);
    return holder;
  } catch (error) {
    reportError(error);
    return undefined;
  }
}
