import { ContextProvider } from "@lit/context";
import { LitElement } from "lit";
import { property } from "lit/decorators.js";
import type { Backend } from "../../../transport/src/store/backend.js";
import type { RetainedConversation, RetainOptions } from "../../../transport/src/store/retained.js";
import { isDormant } from "../launcher/dormant.js";
import { conversationContext } from "../shared/context.js";
import { PROVIDER_CONNECTED } from "../shared/conversation-link.js";
import { emit } from "../shared/emit.js";
import { defaults } from "./default-endpoint.js";
import { isSameTarget, passesDraftOn, retainTarget, type Target } from "./target.js";

/** An HTML boolean attribute cannot turn off what is on by default, so "false" does. */
const onUnlessFalse = (value: string | null): boolean => value !== "false";

/** The half of `<assistant-conversation>` that retains a conversation and provides it to the parts. */
export class ConversationHolder extends LitElement {
  /** Where the server is mounted. */
  @property() endpoint: string | undefined;
  /** "default" unless given. While it is empty, the element waits. */
  @property({ attribute: "conversation-id" }) conversationId: string | undefined;
  /** The page's name for whoever is signed in. While it is empty, the element waits. */
  @property({ attribute: "actor-key" }) actorKey: string | undefined;
  /** With "token", the element waits for `getToken`. */
  @property() auth: RetainOptions["auth"];
  /** Passed to the server's `authenticate`. */
  @property() surface: string | undefined;
  /** Passed to the server's `authenticate`. */
  @property() workspace: string | undefined;
  /** With "accepted", sent text stays in the composer until the server has it. */
  @property({ attribute: "clear-draft-on" }) clearDraftOn: RetainOptions["clearDraftOn"];
  /** When false, Send waits until the last message has reached the server. */
  @property({ attribute: "queue-while-sending", converter: onUnlessFalse }) queueWhileSending = true;
  /** Lets a person type before the conversation has loaded. */
  @property({ attribute: "draft-while-loading", type: Boolean }) draftWhileLoading = false;
  /** Takes the place of `endpoint`. */
  @property({ attribute: false }) backend: Backend | undefined;
  /** Gives a bearer token. It is asked again after a 401. */
  @property({ attribute: false }) getToken: RetainOptions["getToken"];
  /** Takes the place of `fetch`. */
  @property({ attribute: false }) request: RetainOptions["request"];
  /** Goes with every message. A function is asked at each send. */
  @property({ attribute: false }) data: RetainOptions["data"];

  readonly #provider = new ContextProvider(this, { context: conversationContext });
  #target: Target | undefined;
  #leaving: ReturnType<typeof setTimeout> | undefined;

  // A framework may pass new functions at every render. These stay the same, so nothing reconnects.
  readonly #getToken: RetainOptions["getToken"] = () => this.getToken?.();
  readonly #request: RetainOptions["request"] = (url, init) => (this.request ?? fetch)(url, init);
  readonly #hooks: RetainOptions = {
    data: () => (typeof this.data === "function" ? this.data() : (this.data ?? undefined)),
    onAccepted: (receipt) => emit(this, "assistant-accepted", receipt),
    onEvent: (event) => emit(this, "assistant-event", event),
  };

  /** The conversation that the properties name at this moment; undefined while the element waits. */
  get conversation(): RetainedConversation | undefined {
    this.#reconcile();
    return this.#target?.waiting ? undefined : this.#provider.value;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    clearTimeout(this.#leaving);
    this.#leaving = undefined;
    this.requestUpdate();
    this.ownerDocument.dispatchEvent(new Event(PROVIDER_CONNECTED));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // A framework moves an element by removing it and putting it back.
    this.#leaving = setTimeout(() => {
      this.#leaving = undefined;
      this.#reconcile();
      this.requestUpdate();
    });
  }

  #wanted(): Target | undefined {
    const present = this.isConnected || (this.#target && this.#leaving !== undefined);
    const waiting = this.conversationId === "" || (this.auth === "token" && !this.getToken && !this.backend);
    if (!present || isDormant(this) || this.actorKey === "" || (waiting && !this.draftWhileLoading))
      return undefined;
    // A removed attribute leaves null.
    return {
      waiting,
      endpoint: this.backend ? undefined : this.endpoint || defaults.endpoint,
      backend: this.backend ?? undefined,
      conversationId: this.conversationId ?? undefined,
      actorKey: this.actorKey ?? undefined,
      auth: this.auth ?? undefined,
      surface: this.surface ?? undefined,
      workspace: this.workspace ?? undefined,
      clearDraftOn: this.clearDraftOn ?? undefined,
      queueWhileSending: this.queueWhileSending,
      draftWhileLoading: this.draftWhileLoading,
      getToken: this.getToken ? this.#getToken : undefined,
      request: this.request ? this.#request : undefined,
      ...this.#hooks,
    };
  }

  #reconcile(): void {
    const [before, wanted] = [this.#target, this.#wanted()];
    if (isSameTarget(before, wanted)) return;
    this.#target = wanted;
    const previous = this.#provider.value;
    const actorChanged = before?.actorKey !== (this.actorKey ?? undefined);
    // One actor's connection must be gone before the next one's opens. Otherwise it is kept, and shared.
    if (actorChanged) previous?.release({ forget: true });
    const next = wanted && retainTarget(wanted);
    if (previous && passesDraftOn(before, wanted)) next?.appendDraft(previous.$draft.get());
    this.#provider.setValue(next);
    if (!actorChanged) previous?.release();
  }
}
