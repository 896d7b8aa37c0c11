import type { ReactiveController, ReactiveElement } from "lit";
import type { ReadableAtom } from "nanostores";

/** The pieces of a value that an element shows. While they stay the same, it is not rendered again. */
export type Shown<Value> = (value: Value) => unknown[];

/** Renders its host again whenever a store changes. Which store that is, is asked before each render. */
export class Watch<Value> implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #select: () => ReadableAtom<Value> | undefined;
  readonly #shown: Shown<Value> | undefined;
  #store: ReadableAtom<Value> | undefined;
  #stop: (() => void) | undefined;

  constructor(host: ReactiveElement, select: () => ReadableAtom<Value> | undefined, shown?: Shown<Value>) {
    this.#host = host;
    this.#shown = shown;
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
    let before = store && this.#shown?.(store.get());
    this.#stop = store?.listen((value) => {
      const now = this.#shown?.(value);
      if (!now || now.some((piece, index) => piece !== before?.[index])) this.#host.requestUpdate();
      before = now;
    });
  }
}
