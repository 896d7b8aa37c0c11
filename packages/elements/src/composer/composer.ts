import { html, nothing, type CSSResultGroup, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import type { Delivery } from "../../../transport/src/store/retained.js";
import "../attachments/attachments.js";
import { attachmentsParts } from "../attachments/parts.js";
import type { AssistantStrings } from "../conversation/strings.js";
import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";
import { arrowUpIcon, icon, paperclipIcon, stopIcon } from "../shared/icons.js";
import { LazyView, type View } from "../shared/lazy-view.js";
import { Words } from "../shared/words.js";
import { stayAboveKeyboard } from "./above-keyboard.js";
import { catchFocus } from "./catch-focus.js";
import { asksToSend, asksToSteer, hasTouchKeyboard, keepFromPage, type SubmitOn } from "./keys.js";
import { isTooLong, renderLength } from "./length.js";
import type { Act } from "./queue.js";
import { composerStrings } from "./strings.js";
import { styles } from "./styles.js";

/** Enough text to fill the box at its tallest. */
const SIZING_LENGTH = 4000;
const HOLDERS = "assistant-conversation, assistant-launcher";

/**
 * Where a person writes, sends and stops, with the queued messages above it.
 * @slot composer-tools - The page's own controls, in the row of tools.
 * @csspart composer - The box around the files, the text and the buttons.
 * @csspart field - The box around the text. Set the text's font here, so that the box grows with it.
 * @csspart input - The `<textarea>`.
 * @csspart tools - The row that holds the tools, Stop and Send.
 * @csspart attach - The paperclip.
 * @csspart send - The Send button, which is Queue while an answer can be steered.
 * @csspart steer - The Steer button.
 * @csspart stop - The Stop button.
 * @csspart length - The count near the length limit.
 * @csspart queue - The list of queued messages.
 * @csspart queued-message - One row of that list.
 * @csspart queue-action - Edit, Withdraw and Resume.
 * @cssprop --assistant-composer-background - The background of the box.
 */
export class AssistantComposer extends ConversationPart {
  static override styles: CSSResultGroup = styles;

  /** With "modifier-enter", Enter makes a new line, and only Ctrl+Enter or ⌘+Enter sends. */
  @property({ attribute: "submit-on" }) submitOn: SubmitOn | undefined;
  /** Puts the text and the buttons in one row. */
  @property({ type: Boolean }) compact = false;
  /** Replaces any of the words that it shows. */
  @property({ attribute: false }) strings: Partial<AssistantStrings> | undefined;

  readonly #words = new Words(this, composerStrings);
  readonly #draft = this.watch((conversation) => conversation.$draft);
  readonly #canDraft = this.watch((conversation) => conversation.$canDraft);
  readonly #canSend = this.watch((conversation) => conversation.$canSend);
  readonly #snapshot = this.watch(
    (conversation) => conversation.$snapshot,
    (snapshot) => [snapshot?.status, snapshot?.capabilities, snapshot?.queue, snapshot?.queuePaused],
  );
  readonly #queue: LazyView<View> = new LazyView(this, async () =>
    (await import("./queue.js")).queueView(this.#snapshot, this.#words, this.#act),
  );

  constructor() {
    super();
    this.addController(stayAboveKeyboard(this));
    this.addController(catchFocus(this));
  }

  /** Puts the caret in the text box. */
  override focus(options?: FocusOptions): void {
    if (this.hasUpdated) this.#input?.focus(options);
    else void this.updateComplete.then(() => this.#input?.focus(options));
  }

  /** Sends `text`. If the draft holds other text, it joins that and waits. Null when nothing was sent. */
  async submitText(text: string): Promise<Delivery | null> {
    return (await this.conversation?.submitText(text)) ?? null;
  }

  get #input(): HTMLTextAreaElement | null {
    return this.renderRoot.querySelector("textarea");
  }

  get #canSteer(): boolean {
    const snapshot = this.#snapshot.value;
    return !!snapshot?.capabilities.steering && snapshot.status === "working";
  }

  /** Files may be dropped anywhere on the conversation around it. */
  get #dropTarget(): HTMLElement {
    const around = (this.getRootNode() as ShadowRoot).host ?? this;
    const holder = this.closest(HOLDERS) ?? (around.matches(HOLDERS) ? around : this);
    return holder as HTMLElement;
  }

  protected override render(): TemplateResult {
    const strings = this.#words.value;
    const draft = this.#draft.value ?? "";
    const snapshot = this.#snapshot.value;
    const canSend = this.#canSend.value;
    const canStop = snapshot?.capabilities.cancel && ["working", "waiting"].includes(snapshot.status);
    const attach = snapshot?.capabilities.attachments
      ? renderButton("attach", strings.attachFiles, paperclipIcon, this.#pick)
      : nothing;
    const showsSend = !canStop || draft || canSend;
    const steers = this.#canSteer;
    const steer = renderButton("steer", strings.steer, null, () => this.#send(true), !canSend);
    // One node under both names, so that a press or the focus survives the end of the answer.
    const [label, outline] = steers ? [strings.queue, null] : [strings.send, arrowUpIcon];
    const send = renderButton("send", label, outline, () => this.#send(), !canSend);
    // Read-only rather than disabled, which would take the focus away.
    return html`<div class="column">
      ${this.#queue.render(!!snapshot?.queue.length)}
      <div class=${this.compact ? "box compact" : "box"} part="composer" @mousedown=${this.#onPress}>
        <assistant-attachments
          no-button
          exportparts=${attachmentsParts.join()}
          .conversation=${this.conversation}
          .dropTarget=${this.#dropTarget}
          @assistant-focus-composer=${this.#refocus}
        ></assistant-attachments>
        ${this.compact ? attach : nothing}
        <div class="field" part="field">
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
        <div class="tools" part="tools">
          ${this.compact ? nothing : attach}
          <slot name="composer-tools"></slot>
          <div class="actions">
            ${canStop ? renderButton("stop", strings.stop, stopIcon, this.#onStop) : nothing}
            ${showsSend && steers ? steer : nothing} ${showsSend ? send : nothing}
          </div>
        </div>
      </div>
      ${renderLength(draft, this.#words)}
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
    const steer = this.#canSteer && asksToSteer(event);
    if (!steer && !asksToSend(event, this.submitOn)) return;
    event.preventDefault();
    this.#send(steer);
  }

  /** A press on the box's edge goes to the text, and one on its buttons leaves a touch keyboard open. */
  #onPress(event: MouseEvent): void {
    const pressed = event.target as Element;
    if (pressed.getRootNode() !== this.renderRoot) return;
    const onEdge = pressed.matches(".box, .tools, slot");
    if (onEdge || pressed.closest(".action")) event.preventDefault();
    if (onEdge) this.focus();
  }

  #pick(): void {
    this.renderRoot.querySelector("assistant-attachments")?.pick();
  }

  #send(steer?: boolean): void {
    if (this.#canSend.value) this.#act((conversation) => conversation.sendDraft({ steer }));
  }

  #onStop(event: MouseEvent): void {
    // Stop appears where Send was, under the second click of a double click.
    if (event.detail < 2) this.#act((conversation) => conversation.cancel());
  }

  readonly #act: Act = (action) => {
    if (this.conversation) action(this.conversation);
    this.#refocus();
  };

  #refocus(): void {
    // On a phone, the focus would raise the keyboard over the answer.
    if (!hasTouchKeyboard()) this.focus({ preventScroll: true });
  }
}

/** Without an `outline`, it shows its label. */
function renderButton(
  part: "attach" | "stop" | "send" | "steer",
  label: string,
  outline: string | null,
  onClick: (event: MouseEvent) => void,
  disabled = false,
): TemplateResult {
  return html`<button
    class=${outline ? "action" : "action worded"}
    part=${part}
    aria-label=${label}
    title=${label}
    ?disabled=${disabled}
    @click=${onClick}
  >
    ${outline ? icon(outline) : label}
  </button>`;
}

define("assistant-composer", AssistantComposer);

declare global {
  interface HTMLElementTagNameMap {
    "assistant-composer": AssistantComposer;
  }
}
