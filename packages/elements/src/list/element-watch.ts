import type { ReactiveController, ReactiveElement } from "lit";

/** Renders its host again whenever another element renders, comes or goes. Which one is asked before each render. */
export class ElementWatch implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #select: () => ReactiveElement | null;
  readonly #spy: ReactiveController;
  #watched: ReactiveElement | null = null;

  constructor(host: ReactiveElement, select: () => ReactiveElement | null) {
    const update = (): void => host.requestUpdate();
    this.#host = host;
    this.#select = select;
    this.#spy = { hostUpdated: update, hostDisconnected: update };
    host.addController(this);
  }

  hostUpdate(): void {
    this.#follow(this.#host.isConnected ? this.#select() : null);
  }

  hostDisconnected(): void {
    this.#follow(null);
  }

  #follow(element: ReactiveElement | null): void {
    if (element === this.#watched) return;
    this.#watched?.removeController(this.#spy);
    this.#watched = element;
    element?.addController(this.#spy);
  }
}
