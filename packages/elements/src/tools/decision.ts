import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { MAX_REASON_LENGTH } from "../../../transport/src/protocol/limits.js";
import type { RetainedConversation } from "../../../transport/src/store/retained.js";
import { isComposing, keepFromPage } from "../composer/keys.js";
import type { ToolStrings } from "./strings.js";

/** Approve and Deny for one call. It outlives its DOM, which goes when the turn is scrolled far away. */
export class Decision {
  readonly #conversation: RetainedConversation;
  readonly #callId: string;
  readonly #refresh: () => void;
  #denying = false;
  #sending = false;
  #reason = "";

  constructor(conversation: RetainedConversation, callId: string, refresh: () => void) {
    this.#conversation = conversation;
    this.#callId = callId;
    this.#refresh = refresh;
  }

  render(words: ToolStrings): TemplateResult {
    const inactive = this.#sending || nothing;
    if (!this.#denying) {
      return html`<div class="decision">
        <button class="button" part="tool-deny" aria-disabled=${inactive} @click=${this.#toggle}>
          ${words.toolDeny}
        </button>
        <button class="button primary" part="tool-approve" aria-disabled=${inactive} @click=${this.#send}>
          ${words.toolApprove}
        </button>
      </div>`;
    }
    return html`<div class="decision">
      <label>
        ${words.toolReason}
        <input
          class="field"
          part="tool-reason"
          dir=${this.#reason ? "auto" : nothing}
          autocomplete="off"
          maxlength=${MAX_REASON_LENGTH}
          .value=${live(this.#reason)}
          @input=${(event: Event) => (this.#reason = (event.target as HTMLInputElement).value)}
          @keydown=${this.#onKeyDown}
          @keypress=${keepFromPage}
          @keyup=${keepFromPage}
        />
      </label>
      <button class="button" aria-disabled=${inactive} @click=${this.#toggle}>${words.toolBack}</button>
      <button class="button primary" part="tool-deny" aria-disabled=${inactive} @click=${this.#send}>
        ${words.toolDeny}
      </button>
    </div>`;
  }

  readonly #toggle = (event: UIEvent): void => {
    if (this.#ignores(event)) return;
    const card = cardOf(event);
    this.#denying = !this.#denying;
    this.#refresh();
    card?.querySelector<HTMLElement>(".decision :is(input, button)")?.focus();
  };

  readonly #send = async (event: UIEvent): Promise<void> => {
    if (this.#ignores(event)) return;
    // The buttons are about to go, and the keyboard should go on from here.
    cardOf(event)?.focus({ preventScroll: true });
    const callId = this.#callId;
    this.#sending = true;
    this.#refresh();
    const stored = await this.#conversation.decide(
      this.#denying ? { callId, decision: "deny", reason: this.#reason } : { callId, decision: "approve" },
    );
    if (stored) return;
    this.#sending = false;
    this.#refresh();
  };

  readonly #onKeyDown = (event: KeyboardEvent): void => {
    keepFromPage(event);
    if (isComposing(event)) return;
    // The Enter that opened the box may still be held down.
    if (event.key === "Enter" && !event.repeat) void this.#send(event);
    if (event.key !== "Escape") return;
    // A dialog around the conversation stays open.
    event.preventDefault();
    event.stopPropagation();
    this.#toggle(event);
  };

  /** The second half of a double click may land on a button that has only just moved there. */
  #ignores({ detail }: UIEvent): boolean {
    return this.#sending || detail > 1;
  }
}

function cardOf({ target }: Event): HTMLElement | null {
  return (target as Element).closest(".call");
}
