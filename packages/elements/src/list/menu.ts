import { html, nothing, type ReactiveController, type ReactiveElement, type TemplateResult } from "lit";
import { icon } from "../shared/icons.js";
import type { FocusKeeper } from "./focus-keeper.js";
import { consume, itemAfterKey } from "./keys.js";

const MARGIN = 8;

export interface MenuItem {
  label: string;
  outline: string;
  danger?: boolean;
  run(): unknown;
}

/** A row's menu. It is in the top layer, so that the list's scroller does not clip it. */
export class Menu implements ReactiveController {
  /** The conversation whose menu is open. */
  openFor: string | undefined;
  readonly #host: ReactiveElement;
  readonly #keeper: FocusKeeper;

  constructor(host: ReactiveElement, keeper: FocusKeeper) {
    this.#host = host;
    this.#keeper = keeper;
    host.addController(this);
  }

  open(id: string): void {
    this.openFor = id;
    this.#host.requestUpdate();
  }

  close(): void {
    if (this.openFor === undefined) return;
    if (this.#element?.matches(":focus-within")) this.#button?.focus({ preventScroll: true });
    this.openFor = undefined;
    this.#host.requestUpdate();
  }

  render(label: string, items: MenuItem[]): TemplateResult {
    return html`<div
      class="menu"
      part="list-menu"
      popover
      role="menu"
      aria-label=${label}
      @keydown=${(event: KeyboardEvent) => this.#onKey(event)}
      @beforetoggle=${({ newState }: ToggleEvent) => newState === "closed" && this.close()}
    >
      ${items.map(
        ({ label, outline, danger, run }) =>
          html`${danger ? html`<hr />` : nothing}
            <button
              class="row ${danger ? "danger" : ""}"
              part="list-menu-item"
              role="menuitem"
              tabindex="-1"
              @click=${() => (this.close(), run())}
            >
              ${icon(outline)}<span>${label}</span>
            </button>`,
      )}
    </div>`;
  }

  hostUpdated(): void {
    const [menu, button] = [this.#element, this.#button];
    if (!menu || !button) return void (this.openFor = undefined);
    const opening = !menu.matches(":popover-open");
    if (opening) menu.showPopover();
    this.place();
    if (opening) menu.querySelector("button")?.focus({ preventScroll: true });
  }

  /** Below its button, or above where there is no room, and always inside the window. */
  place(): void {
    const [menu, anchor] = [this.#element, this.#button?.getBoundingClientRect()];
    if (!menu || !anchor) return;
    const { offsetWidth: width, offsetHeight: height } = menu;
    const { clientWidth } = document.documentElement;
    const left = getComputedStyle(menu).direction === "rtl" ? anchor.right - width : anchor.left;
    const top = anchor.bottom + height + MARGIN < innerHeight ? anchor.bottom + 4 : anchor.top - height - 4;
    menu.style.left = `${Math.max(MARGIN, Math.min(left, clientWidth - width - MARGIN))}px`;
    menu.style.top = `${Math.max(MARGIN, Math.min(top, innerHeight - height - MARGIN))}px`;
  }

  get #element(): HTMLElement | null {
    return this.#host.renderRoot.querySelector(".menu");
  }

  get #button(): HTMLElement | null | undefined {
    return this.#keeper.rowOf(this.openFor)?.querySelector<HTMLElement>(".actions");
  }

  #onKey(event: KeyboardEvent): void {
    // Tab then goes on from the menu's button.
    if (event.key === "Tab" || event.key === "Escape") this.close();
    const items = [...(this.#element?.querySelectorAll("button") ?? [])];
    const next = itemAfterKey(event, items, items.indexOf(event.target as HTMLButtonElement), true);
    next?.focus();
    if (next || event.key === "Escape") consume(event);
  }
}
