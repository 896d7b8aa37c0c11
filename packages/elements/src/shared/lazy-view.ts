import type { CSSResult, ReactiveElement } from "lit";

/** What an element shows and does, apart from its properties. It may add controllers to the element. */
export interface View {
  readonly styles: CSSResult[];
  render(): unknown;
}

/** Fetches a view when it is first rendered, so that a page pays only for the elements that it shows. */
export class LazyView<Loaded extends View> {
  /** Undefined until it has loaded. */
  view: Loaded | undefined;
  readonly #host: ReactiveElement;
  readonly #load: () => Promise<Loaded>;
  #loading: Promise<Loaded> | undefined;

  constructor(host: ReactiveElement, load: () => Promise<Loaded>) {
    this.#host = host;
    this.#load = load;
    // Not when it loads, which may be before the host has a shadow root.
    host.addController({ hostUpdate: () => this.#adoptStyles() });
  }

  /** Shows nothing until the view is there. It is not fetched before it is `needed`. */
  render(needed = true): unknown {
    if (needed && !this.#loading) this.load().catch(reportError);
    return this.view?.render();
  }

  load(): Promise<Loaded> {
    return (this.#loading ??= this.#load().then(
      (view) => {
        this.#host.requestUpdate();
        return (this.view = view);
      },
      (error: unknown) => {
        this.#loading = undefined;
        throw error;
      },
    ));
  }

  #adoptStyles(): void {
    const adopted = (this.#host.renderRoot as ShadowRoot).adoptedStyleSheets;
    for (const { styleSheet } of this.view?.styles ?? []) {
      if (styleSheet && !adopted.includes(styleSheet)) adopted.push(styleSheet);
    }
  }
}
