import { html, type ReactiveController, type ReactiveElement, type TemplateResult } from "lit";
import type { ConversationSummary } from "../../../transport/src/protocol/conversation.js";
import { MAX_TITLE_LENGTH } from "../../../transport/src/protocol/limits.js";
import { isComposing, keepFromPage } from "../composer/keys.js";
import type { Actions } from "./actions.js";
import type { FocusKeeper } from "./focus-keeper.js";
import { consume } from "./keys.js";

interface Edit {
  id: string;
  before: string;
  text: string;
  state: "opening" | "typing" | "saving";
}

/** Edits a title in its row. Enter or leaving saves, and what was typed stays until the server has it. */
export class Renaming implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #keeper: FocusKeeper;
  readonly #actions: Actions;
  #edit: Edit | undefined;

  constructor(host: ReactiveElement, keeper: FocusKeeper, actions: Actions) {
    this.#host = host;
    this.#keeper = keeper;
    this.#actions = actions;
    host.addController(this);
  }

  open({ id, title }: ConversationSummary): void {
    this.#set({ id, before: title ?? "", text: title ?? "", state: "opening" });
  }

  /** Undefined unless this conversation is being renamed. */
  render(id: string, label: string): TemplateResult | undefined {
    const edit = this.#edit;
    if (edit?.id !== id) return undefined;
    return html`<input
      class="rename"
      part="list-rename"
      dir="auto"
      autocomplete="off"
      enterkeyhint="done"
      aria-label=${label}
      maxlength=${MAX_TITLE_LENGTH}
      ?readonly=${edit.state === "saving"}
      .value=${edit.text}
      @input=${({ target }: Event) => (edit.text = (target as HTMLInputElement).value)}
      @keydown=${(event: KeyboardEvent) => this.#onKey(event, edit)}
      @keypress=${keepFromPage}
      @keyup=${keepFromPage}
      @blur=${() => this.#keeper.rendering || !document.hasFocus() || this.#save(edit)}
    />`;
  }

  hostUpdated(): void {
    const input = this.#host.renderRoot.querySelector<HTMLInputElement>(".rename");
    if (!input) this.#edit = undefined;
    if (this.#edit?.state !== "opening") return;
    this.#edit.state = "typing";
    input?.focus();
    input?.select();
  }

  #onKey(event: KeyboardEvent, edit: Edit): void {
    keepFromPage(event);
    if (isComposing(event) || (event.key !== "Enter" && event.key !== "Escape")) return;
    consume(event);
    if (event.key === "Enter") void this.#save(edit);
    else this.#set(undefined);
  }

  async #save(edit: Edit): Promise<void> {
    if (edit !== this.#edit || edit.state === "saving") return;
    const title = edit.text.trim();
    edit.state = "saving";
    const done = !title || title === edit.before || (await this.#actions.rename(edit.id, title));
    edit.state = "typing";
    if (edit === this.#edit) this.#set(done ? undefined : edit);
  }

  #set(edit: Edit | undefined): void {
    this.#edit = edit;
    this.#host.requestUpdate();
  }
}
