import type { ReactiveController, ReactiveElement } from "lit";
import type { RetainedConversation } from "../../../transport/src/store/retained.js";

type Host = ReactiveElement & { readonly conversation: RetainedConversation | undefined };

/** Holds a feature of a part's conversation while the part is in the page. Add it before any `Watch` of it. */
export class Hold<Feature extends { release(): void }, Options = undefined> implements ReactiveController {
  /** Undefined while there is no conversation. */
  value: Feature | undefined;
  readonly #host: Host;
  readonly #retain: (conversation: RetainedConversation, options?: Options) => Feature | undefined;
  readonly #options: (() => Options) | undefined;
  #conversation: RetainedConversation | undefined;
  #fingerprint: string | undefined;

  constructor(
    host: Host,
    retain: (conversation: RetainedConversation, options?: Options) => Feature | undefined,
    options?: () => Options,
  ) {
    this.#host = host;
    this.#retain = retain;
    this.#options = options;
    host.addController(this);
  }

  hostUpdate(): void {
    const conversation = this.#host.isConnected ? this.#host.conversation : undefined;
    const options = this.#options?.();
    // By content, since a framework may pass equal options at every render.
    const fingerprint = JSON.stringify(options);
    if (conversation === this.#conversation && fingerprint === this.#fingerprint) return;
    const before = this.value;
    this.value = conversation && this.#retain(conversation, options);
    this.#conversation = conversation;
    this.#fingerprint = fingerprint;
    before?.release();
  }

  hostDisconnected(): void {
    this.value?.release();
    this.value = this.#conversation = undefined;
  }
}
