import { html, nothing, type CSSResultGroup, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import type { ConversationEvent } from "../../../transport/src/protocol/events.js";
import type { Receipt } from "../../../transport/src/protocol/operations.js";
import "../composer/composer.js";
import { hasTouchKeyboard } from "../composer/keys.js";
import { composerParts } from "../composer/parts.js";
import type { MarkdownStrings } from "../markdown/strings.js";
import { define } from "../shared/define.js";
import { defaultStrings, type Strings } from "../shared/strings.js";
import { transcriptParts } from "../transcript/parts.js";
import type { TranscriptStrings } from "../transcript/strings.js";
import "../transcript/transcript.js";
import type { AssistantTranscript } from "../transcript/transcript.js";
import { ConversationHolder } from "./holder.js";
import { renderStatus, watchStatus } from "./status.js";
import { styles } from "./styles.js";

/** Every word that the elements show, in one table. */
export type AssistantStrings = Strings & TranscriptStrings & MarkdownStrings;

const OWN_LAYOUT = ":scope > :not([slot], script, style, template)";

const wordsOf = (value: string | null): string[] | undefined => value?.split(/\s+/).filter(Boolean);

/**
 * A whole conversation: transcript, status and composer.
 * @slot - Replaces the transcript and the composer with the page's own layout of the parts.
 * @slot header - Above the transcript.
 * @slot empty - Shown while there is no message.
 * @slot composer-tools - Controls in the composer, before the text box.
 * @slot footer - Below the composer.
 * @csspart frame - The box around everything.
 * @csspart welcome - The default content of the `empty` slot.
 * @csspart loading - The spinner before the conversation has loaded.
 * @csspart status - A notice; also `status-offline`, `-refused`, `-unsaved` or `-problem`.
 * @csspart status-action - A notice's button.
 * @fires assistant-accepted - The server has stored a message that was sent through this element.
 * @fires assistant-event - An event from the server has been applied.
 */
export class AssistantConversation extends ConversationHolder {
  static override styles: CSSResultGroup = styles;

  @property({ attribute: "user-message-format" }) userMessageFormat:
    AssistantTranscript["userMessageFormat"] | undefined;
  @property({ attribute: "progress-preview-limit", type: Number }) progressPreviewLimit: number | undefined;
  /** Origins whose images load unasked. The attribute separates them with spaces. */
  @property({ attribute: "image-origins", converter: wordsOf })
  imageOrigins: AssistantTranscript["imageOrigins"];
  @property({ attribute: false }) fenceRenderers: AssistantTranscript["fenceRenderers"];
  /** Replaces any of the words that it and its default parts show. */
  @property({ attribute: false }) strings: Partial<AssistantStrings> | undefined;

  constructor() {
    super();
    watchStatus(this);
  }

  /** Puts the caret in the composer. */
  override focus(options?: FocusOptions): void {
    const focus = (): void =>
      (
        this.renderRoot.querySelector("assistant-composer") ?? this.querySelector("assistant-composer")
      )?.focus(options);
    if (this.hasUpdated) focus();
    else void this.updateComplete.then(focus);
  }

  protected override render(): TemplateResult {
    const { conversation } = this;
    const strings = { ...defaultStrings, ...this.strings };
    // Not a slot's fallback content, which white space alone would hide, and which works on unseen.
    const ownLayout = this.querySelector(OWN_LAYOUT) !== null;
    return html`<div class="size">
      <div class="frame" part="frame" @assistant-focus-composer=${this.#passFocusOn}>
        <slot name="header"></slot>
        ${ownLayout ? nothing : this.#transcript(strings)}
        <div class="status" role="status" aria-atomic="false">
          ${conversation && renderStatus(conversation, strings)}
        </div>
        ${ownLayout ? nothing : this.#composer()}
        <slot ?hidden=${!ownLayout} @slotchange=${() => this.requestUpdate()}></slot>
        <slot name="footer"></slot>
      </div>
    </div>`;
  }

  /** For a button that goes away once it is pressed. On a phone, this would raise the keyboard unasked. */
  #passFocusOn(event: Event): void {
    event.stopPropagation();
    if (!hasTouchKeyboard()) this.focus({ preventScroll: true });
  }

  #transcript(strings: Strings): TemplateResult {
    return html`<assistant-transcript
      exportparts=${transcriptParts.join()}
      .userMessageFormat=${this.userMessageFormat}
      .progressPreviewLimit=${this.progressPreviewLimit}
      .imageOrigins=${this.imageOrigins}
      .fenceRenderers=${this.fenceRenderers}
      .strings=${this.strings}
    >
      <slot name="empty" slot="empty"><p class="welcome" part="welcome">${strings.welcome}</p></slot>
    </assistant-transcript>`;
  }

  #composer(): TemplateResult {
    return html`<assistant-composer exportparts=${composerParts.join()} .strings=${this.strings}>
      <slot name="composer-tools" slot="composer-tools"></slot>
    </assistant-composer>`;
  }
}

define("assistant-conversation", AssistantConversation);

declare global {
  interface HTMLElementTagNameMap {
    "assistant-conversation": AssistantConversation;
  }
  interface GlobalEventHandlersEventMap {
    "assistant-accepted": CustomEvent<Receipt>;
    "assistant-event": CustomEvent<ConversationEvent>;
  }
}
