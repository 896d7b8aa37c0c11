import type { ReactiveController, ReactiveElement } from "lit";
import type { ReadableAtom } from "nanostores";

/** Renders its host again whenever a store changes. Which store that is, is asked before each render. */
export class Watch<Value> implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #select: () => ReadableAtom<Value> | undefined;
  #store: ReadableAtom<Value> | undefined;
  #stop: (() => void) | undefined;

  constructor(host: ReactiveElement, select: () => ReadableAtom<Value> | undefined) {
    this.#host = host;
    this.#select = select;
    host.addController(this);
  }

  /** Undefined while there is no store. */
  get value(): Value | undefined {
    return this.#select()?.get();
  }

  hostConnected(): void {
    // The store may have changed while nothing was listening.
    this.#host.requestUpdate();
  }

  hostUpdate(): void {
    this.#follow(this.#host.isConnected ? this.#select() : undefined);
  }

  hostDisconnected(): void {
    this.#follow(undefined);
  }

  #follow(store: ReadableAtom<Value> | undefined): void {
    if (store === this.#store) return;
    this.#stop?.();
    this.#store = store;
    this.#stop = store?.listen(() => this.#host.requestUpdate());
  }
}
