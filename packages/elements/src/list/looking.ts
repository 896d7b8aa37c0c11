import type { ReactiveController, ReactiveElement } from "lit";
import { Watch } from "../shared/watch.js";
import { ReadMarker, unreadOf, type Unread } from "./read-marker.js";
import type { Source } from "./source.js";
import type { Switcher } from "./switcher.js";

/** Knows which conversation is being looked at, and marks it as read. */
export class Looking implements ReactiveController {
  readonly #source: Source;
  readonly #switcher: Switcher;
  readonly #observer: IntersectionObserver;
  #observed: Element | null = null;
  #inView = false;

  constructor(host: ReactiveElement, source: Source, switcher: Switcher) {
    this.#source = source;
    this.#switcher = switcher;
    this.#observer = new IntersectionObserver((entries) => {
      this.#inView = !!entries.at(-1)?.isIntersecting;
      host.requestUpdate();
    });
    host.addController(this);
    new Watch(
      host,
      () => source.target?.conversation?.$snapshot,
      (snapshot) => [snapshot?.unread, snapshot?.headTurnId],
    );
    new ReadMarker(host, () => this.#unread());
  }

  /** Its row shows no unread mark, which would only flash. */
  get conversationId(): string | undefined {
    const { target } = this.#source;
    const shown = !target || this.#inView || target.matches("assistant-launcher[open]");
    return shown && !document.hidden ? this.#switcher.current : undefined;
  }

  hostUpdate(): void {
    const { target, store } = this.#source;
    const wanted = store ? target : null;
    if (wanted === this.#observed) return;
    this.#observer.disconnect();
    this.#observed = wanted;
    this.#inView = false;
    if (wanted) this.#observer.observe(wanted);
  }

  #unread(): Unread | undefined {
    const { target, store } = this.#source;
    // A launcher marks its own.
    if (target)
      return this.#inView && !target.closest("assistant-launcher")
        ? unreadOf(target.conversation)
        : undefined;
    const row = store?.$conversations.get()?.find(({ id }) => id === this.conversationId);
    if (!store || !row?.unread) return undefined;
    return { key: `${row.id} ${row.updatedAt} ${row.status}`, markRead: () => store.markRead(row.id) };
  }
}
