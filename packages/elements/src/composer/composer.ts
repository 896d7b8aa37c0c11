import { html, nothing, type CSSResultGroup, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";
import { arrowUpIcon, icon, stopIcon } from "../shared/icons.js";
import { defaultStrings, type Strings } from "../shared/strings.js";
import { stayAboveKeyboard } from "./above-keyboard.js";
import { asksToSend, hasTouchKeyboard, keepFromPage } from "./keys.js";
import { isTooLong, renderLength } from "./length.js";
import { renderQueue, type Act } from "./queue.js";
import { styles } from "./styles.js";

/** Enough text to fill the box at its tallest. */
const SIZING_LENGTH = 4000;

/**
 * Where a person writes, sends and stops, with the queued messages above it.
 * @slot composer-tools - Controls before the text box.
 * @csspart composer - The box around the text and the buttons.
 * @csspart input - The `<textarea>`.
 * @csspart send - The Send button.
 * @csspart stop - The Stop button.
 * @csspart length - The count near the length limit.
 * @csspart queue - The list of queued messages.
 * @csspart queued-message - One row of that list.
 */
export class AssistantComposer extends ConversationPart {
  static override styles: CSSResultGroup = styles;

  /** Replaces any of the words that it shows. */
  @property({ attribute: false }) strings: Partial<Strings> | undefined;

  readonly #draft = this.watch((conversation) => conversation.$draft);
  readonly #canDraft = this.watch((conversation) => conversation.$canDraft);
  readonly #canSend = this.watch((conversation) => conversation.$canSend);
  readonly #snapshot = this.watch(
    (conversation) => conversation.$snapshot,
    (snapshot) => [snapshot?.status, snapshot?.capabilities, snapshot?.queue, snapshot?.queuePaused],
  );

  constructor() {
    super();
    this.addController(stayAboveKeyboard(this));
  }

  /** Puts the caret in the text box. */
  override focus(options?: FocusOptions): void {
    if (this.hasUpdated) this.#input?.focus(options);
    else void this.updateComplete.then(() => this.#input?.focus(options));
  }

  get #input(): HTMLTextAreaElement | null {
    return this.renderRoot.querySelector("textarea");
  }

  protected override render(): TemplateResult {
    const strings = { ...defaultStrings, ...this.strings };
    const draft = this.#draft.value ?? "";
    const snapshot = this.#snapshot.value;
    const canStop = snapshot?.capabilities.cancel && ["working", "waiting"].includes(snapshot.status);
    // Read-only rather than disabled, which would take the focus away.
    return html`<div class="column">
      ${snapshot ? renderQueue(snapshot, strings, this.#act) : nothing}
      <div class="box" part="composer" @mousedown=${this.#onPress}>
        <slot name="composer-tools"></slot>
        <div class="field">
          <div class="sizer" aria-hidden="true" .textContent=${`${draft.slice(0, SIZING_LENGTH)} `}></div>
          <textarea
            part="input"
            rows="1"
            dir=${draft ? "auto" : nothing}
            aria-label=${strings.message}
            aria-describedby="length"
            aria-invalid=${isTooLong(draft)}
            placeholder=${strings.placeholder}
            ?readonly=${!this.#canDraft.value}
            @input=${this.#onInput}
            @keydown=${this.#onKeyDown}
            @keypress=${keepFromPage}
            @keyup=${keepFromPage}
          ></textarea>
        </div>
        <button
          class="action"
          part="stop"
          aria-label=${strings.stop}
          title=${strings.stop}
          ?hidden=${!canStop}
          @click=${this.#onStop}
        >
          ${icon(stopIcon)}
        </button>
        <button
          class="action"
          part="send"
          aria-label=${strings.send}
          title=${strings.send}
          ?hidden=${canStop && !draft}
          ?disabled=${!this.#canSend.value}
          @click=${this.#send}
        >
          ${icon(arrowUpIcon)}
        </button>
      </div>
      ${renderLength(draft, strings)}
    </div>`;
  }

  protected override updated(): void {
    const input = this.#input;
    const draft = this.#draft.value ?? "";
    // Setting even the same text would end a composition, and lose the undo history.
    if (input && input.value !== draft) input.value = draft;
  }

  #onInput(): void {
    this.conversation?.$draft.set(this.#input?.value ?? "");
  }

  #onKeyDown(event: KeyboardEvent): void {
    keepFromPage(event);
    if (!asksToSend(event)) return;
    event.preventDefault();
    this.#send();
  }

  /** A press on the box's edge goes to the text, and one on its buttons leaves a touch keyboard open. */
  #onPress(event: MouseEvent): void {
    const onEdge = event.target === event.currentTarget;
    if (onEdge || (event.target as Element).closest("button.action")?.getRootNode() === this.renderRoot) {
      event.preventDefault();
    }
    if (onEdge) this.focus();
  }

  #send(): void {
    if (this.#canSend.value)
      this.#act((conversation) => conversation.send({ text: conversation.$draft.get() }));
  }

  #onStop(event: MouseEvent): void {
    // Stop appears where Send was, under the second click of a double click.
    if (event.detail < 2) this.#act((conversation) => conversation.cancel());
  }

  readonly #act: Act = (action) => {
    if (this.conversation) action(this.conversation);
    // On a phone, the focus would raise the keyboard over the answer.
    if (!hasTouchKeyboard()) this.focus({ preventScroll: true });
  };
}

define("assistant-composer", AssistantComposer);

declare global {
  interface HTMLElementTagNameMap {
    "assistant-composer": AssistantComposer;
  }
}
