import type { ReactiveController } from "lit";
import { STORAGE_PREFIX, thisPage } from "../../../transport/src/client/page.js";
import type { RetainedConversation } from "../../../transport/src/store/retained.js";
import { hasTouchKeyboard } from "../composer/keys.js";
import { emit } from "../shared/emit.js";
import type { AssistantConversationList } from "./conversation-list.js";
import type { Source } from "./source.js";

/** Knows which conversation is shown, and switches to another. */
export class Switcher implements ReactiveController {
  readonly #host: AssistantConversationList;
  readonly #source: Source;
  /** One that was left before its first message. New goes back to it, and so to its draft. */
  #unused: string | undefined;

  constructor(host: AssistantConversationList, source: Source) {
    this.#host = host;
    this.#source = source;
    host.addController(this);
  }

  get current(): string | undefined {
    const { target } = this.#source;
    return target ? (target.conversationId ?? "default") : this.#host.conversationId;
  }

  /** After a reload, a tab goes back to its conversation, unless the page names one. */
  hostUpdate(): void {
    const { target, store } = this.#source;
    if (store?.$conversations.get()?.some(({ id }) => id === this.#unused)) this.#unused = undefined;
    if (!target || !store || typeof target.conversationId === "string") return;
    const remembered = inTabStorage((storage) => storage.getItem(this.#storageKey));
    if (remembered) target.setAttribute("conversation-id", remembered);
  }

  /** False if the page prevented it. */
  select(conversationId: string, isNew = false): boolean {
    if (!emit(this.#host, "assistant-conversation-select", { conversationId, isNew }, true)) return false;
    const { target } = this.#source;
    if (isUnused(target?.conversation)) this.#unused = this.current;
    if (conversationId === this.#unused) this.#unused = undefined;
    (target ?? this.#host).setAttribute("conversation-id", conversationId);
    if (target) inTabStorage((storage) => storage.setItem(this.#storageKey, conversationId));
    return true;
  }

  startNew(): boolean {
    const unused = isUnused(this.#source.target?.conversation) ? this.current : this.#unused;
    return this.select(unused ?? thisPage().createId(), true);
  }

  /** Shows the conversation if a launcher hides it, and puts the caret in its composer if `focus`. */
  reveal(focus: boolean): void {
    const { target } = this.#source;
    target?.closest("assistant-launcher")?.toggleAttribute("open", true);
    if (focus && !hasTouchKeyboard()) target?.focus({ preventScroll: true });
  }

  get #storageKey(): string {
    return `${STORAGE_PREFIX}shown:${this.#source.scope}`;
  }
}

function isUnused(conversation: RetainedConversation | undefined): boolean {
  const snapshot = conversation?.$snapshot.get();
  return (
    snapshot?.headTurnId === null && snapshot.generation === 0 && !conversation?.$deliveries.get().length
  );
}

function inTabStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(sessionStorage);
  } catch {
    // It is forbidden or full, so a reload starts at the page's own conversation.
    return undefined;
  }
}
