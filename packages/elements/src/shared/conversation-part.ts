import { LitElement, type PropertyValues } from "lit";
import { property } from "lit/decorators.js";
import type { ReadableAtom } from "nanostores";
import type { RetainedConversation } from "../../../transport/src/store/retained.js";
import { linkToProvider } from "./conversation-link.js";
import { Watch, type Shown } from "./watch.js";

/** An element that shows some of a conversation: the one it is given, names with `for`, or stands in. */
export class ConversationPart extends LitElement {
  /** The id of an `<assistant-conversation>` that is not an ancestor. */
  @property() for: string | undefined;

  #given: RetainedConversation | undefined;
  #provided: RetainedConversation | undefined;
  #linkedTo: string | undefined;
  #unlink: (() => void) | undefined;

  /** The conversation that is shown. Set it to use a part with no provider. */
  @property({ attribute: false })
  get conversation(): RetainedConversation | undefined {
    return this.#given ?? this.#provided;
  }

  set conversation(conversation: RetainedConversation | undefined) {
    this.#given = conversation;
  }

  /** Follows one store of the conversation. `select` must give the same store each time it is asked. */
  protected watch<Value>(
    select: (conversation: RetainedConversation) => ReadableAtom<Value>,
    shown?: Shown<Value>,
  ): Watch<Value> {
    return new Watch(this, () => this.conversation && select(this.conversation), shown);
  }

  override connectedCallback(): void {
    this.#link();
    super.connectedCallback();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#unlink?.();
  }

  // Before `willUpdate`, which a part overrides and which must see the new conversation.
  protected override shouldUpdate(_changed: PropertyValues): boolean {
    if (this.isConnected && this.for !== this.#linkedTo) this.#link();
    return true;
  }

  #link(): void {
    this.#unlink?.();
    this.#linkedTo = this.for;
    let found = false;
    this.#unlink = linkToProvider(this, this.for, (conversation) => {
      found = true;
      this.#provide(conversation);
    });
    if (!found) this.#provide(undefined);
  }

  #provide(conversation: RetainedConversation | undefined): void {
    const before = this.conversation;
    this.#provided = conversation;
    this.requestUpdate("conversation", before);
  }
}
