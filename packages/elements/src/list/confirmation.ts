import { html, type ReactiveController, type ReactiveElement, type TemplateResult } from "lit";
import { fill } from "../shared/strings.js";
import type { ListStrings } from "./strings.js";

/** Asks before a delete, in a modal dialog, which gives the focus back as it closes. */
export class Confirmation implements ReactiveController {
  /** The conversation that it asks about. */
  openFor: string | undefined;
  readonly #host: ReactiveElement;

  constructor(host: ReactiveElement) {
    this.#host = host;
    host.addController(this);
  }

  open(id: string): void {
    this.openFor = id;
    this.#host.requestUpdate();
  }

  render(title: string, words: ListStrings, confirm: () => unknown): TemplateResult {
    return html`<dialog
      class="confirm"
      part="list-confirm"
      role="alertdialog"
      aria-labelledby="question"
      aria-describedby="warning"
      @cancel=${() => this.#close()}
    >
      <h2 id="question">${words.deleteConversationQuestion}</h2>
      <p id="warning">${fill(words.deleteConversationWarning, { title: `\u2068${title}\u2069` })}</p>
      <div>
        <button class="button" @click=${() => this.#close()}>${words.keepConversation}</button>
        <button class="button destroy" @click=${() => (this.#close(), confirm())}>
          ${words.deleteConversation}
        </button>
      </div>
    </dialog>`;
  }

  hostUpdated(): void {
    const dialog = this.#dialog;
    if (!dialog) this.openFor = undefined;
    else if (!dialog.open) dialog.showModal();
  }

  get #dialog(): HTMLDialogElement | null {
    return this.#host.renderRoot.querySelector("dialog");
  }

  #close(): void {
    this.#dialog?.close();
    this.openFor = undefined;
    this.#host.requestUpdate();
  }
}
