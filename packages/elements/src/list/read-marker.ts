import type { ReactiveController, ReactiveElement } from "lit";
import type { RetainedConversation } from "../../../transport/src/store/retained.js";

export interface Unread {
  /** Differs whenever there is something new to have read. */
  key: string;
  markRead(): Promise<boolean>;
}

export function unreadOf(conversation: RetainedConversation | undefined): Unread | undefined {
  const snapshot = conversation?.$snapshot.get();
  if (!conversation || !snapshot?.unread) return undefined;
  return { key: `${snapshot.id} ${snapshot.cursor}`, markRead: () => conversation.markRead() };
}

/** After each render, marks as read what is on screen, unless the tab is hidden. */
export class ReadMarker implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #onScreen: () => Unread | undefined;
  readonly #update = (): void => this.#host.requestUpdate();
  #asked: string | undefined;

  constructor(host: ReactiveElement, onScreen: () => Unread | undefined) {
    this.#host = host;
    this.#onScreen = onScreen;
    host.addController(this);
  }

  hostConnected(): void {
    document.addEventListener("visibilitychange", this.#update);
  }

  hostDisconnected(): void {
    document.removeEventListener("visibilitychange", this.#update);
  }

  hostUpdated(): void {
    const unread = document.hidden || !this.#host.isConnected ? undefined : this.#onScreen();
    if (unread?.key === this.#asked) return;
    this.#asked = unread?.key;
    void unread?.markRead().then((done) => {
      // The next render, as on reconnecting, tries again.
      if (!done) this.#asked = undefined;
    });
  }
}
