import type { ReactiveController, ReactiveElement } from "lit";

/** Rows move, change their day and go away at any time. This keeps the focus on its row, or the next one. */
export class FocusKeeper implements ReactiveController {
  /** While true, a loss of focus is the render's doing and not a person's. */
  rendering = false;
  readonly #host: ReactiveElement;
  #held: { element: HTMLElement; id: string | undefined; index: number } | undefined;

  constructor(host: ReactiveElement) {
    this.#host = host;
    host.addController(this);
  }

  get rows(): HTMLElement[] {
    return [...this.#root.querySelectorAll<HTMLElement>("[data-id]")];
  }

  get #root(): ShadowRoot {
    return this.#host.renderRoot as ShadowRoot;
  }

  rowOf(id: string | undefined): HTMLElement | undefined {
    return this.rows.find(({ dataset }) => dataset.id === id);
  }

  hostUpdate(): void {
    const element = this.#root.activeElement as HTMLElement | null;
    const row = element?.closest<HTMLElement>("[data-id]");
    this.rendering = true;
    this.#held = element
      ? { element, id: row?.dataset.id, index: row ? this.rows.indexOf(row) : 0 }
      : undefined;
  }

  hostUpdated(): void {
    const held = this.#held;
    this.rendering = false;
    this.#held = undefined;
    if (!held || this.#root.activeElement) return;
    const { rows } = this;
    const same = this.rowOf(held.id);
    const row = same ?? rows[held.index] ?? rows.at(-1);
    const control = same?.querySelector<HTMLElement>(`[part="${held.element.getAttribute("part")}"]`);
    const heir = control ?? (row ?? this.#root).querySelector<HTMLElement>("button, input");
    (held.element.isConnected ? held.element : heir)?.focus({ preventScroll: true });
  }
}
