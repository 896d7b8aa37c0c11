import { html, nothing, type CSSResultGroup, type PropertyValues, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { Turn } from "../../../transport/src/protocol/conversation.js";
import type { Delivery } from "../../../transport/src/store/retained.js";
import "../markdown/markdown.js";
import type { AssistantMarkdown, FenceRenderer } from "../markdown/markdown.js";
import type { MarkdownStrings } from "../markdown/strings.js";
import { copyText } from "../shared/clipboard.js";
import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";
import { emit } from "../shared/emit.js";
import { arrowDownIcon, icon } from "../shared/icons.js";
import { Announcer } from "./announcer.js";
import { keyOf } from "./entries.js";
import { EntryList } from "./entry-list.js";
import { renderEntry } from "./entry.js";
import { renderOlder } from "./older.js";
import { Scroller } from "./scroller.js";
import { transcriptStrings, type TranscriptStrings } from "./strings.js";
import { styles } from "./styles.js";
import { prepareTimes } from "./time.js";
import type { View } from "./view.js";

/** The least time between drawings while text arrives: just over 30 a second, half a screen's rate. */
const PACE_MS = 31;
const COPIED_MS = 2000;

/**
 * A conversation's turns, and the messages on their way to it. docs/transcript.md lists its parts.
 * @fires assistant-focus-composer - After Edit or Discard, when the composer should take the focus.
 * @slot empty - Shown once the conversation has loaded, while it has no messages.
 */
export class AssistantTranscript extends ConversationPart {
  static override styles: CSSResultGroup = styles;

  @property({ attribute: "user-message-format" }) userMessageFormat: "plain" | "markdown" | undefined;
  /** How many of its newest entries the live reasoning group shows. Two unless given. */
  @property({ attribute: "progress-preview-limit", type: Number }) progressPreviewLimit: number | undefined;
  @property({ attribute: false }) imageOrigins: readonly string[] | undefined;
  @property({ attribute: false }) fenceRenderers: Readonly<Record<string, FenceRenderer>> | undefined;
  @property({ attribute: false }) strings: Partial<TranscriptStrings & MarkdownStrings> | undefined;

  @state() private opened: ReadonlySet<string> = new Set();
  @state() private copied: View["copied"];
  @state() private away = false;

  readonly #snapshot = this.watch((conversation) => conversation.$snapshot);
  readonly #deliveries = this.watch((conversation) => conversation.$deliveries);
  readonly #olderPage = this.watch((conversation) => conversation.$olderPage);
  readonly #list = new EntryList();
  readonly #announcer = new Announcer();
  readonly #scroller = new Scroller(this.#list, {
    redraw: () => this.#redraw(),
    nearTop: () => this.#loadOlder(),
    away: (away) => (this.away = away),
  });

  #strings: View["strings"] = transcriptStrings;
  #view: View | undefined;
  #attached: AbortController | undefined;
  #drawnAt = 0;
  #askedBefore: string | null = null;
  #copiedTimer: ReturnType<typeof setTimeout> | undefined;
  #hadFocus = false;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#detach();
    this.#announcer.hush();
    clearTimeout(this.#copiedTimer);
    this.copied = undefined;
  }

  protected override scheduleUpdate(): void | Promise<unknown> {
    return this.#turnToDraw()?.then(() => super.scheduleUpdate()) ?? super.scheduleUpdate();
  }

  protected override willUpdate(changed: PropertyValues): void {
    this.#drawnAt = performance.now();
    this.#hadFocus = !!this.shadowRoot?.activeElement;
    const switched = this.conversation !== this.#view?.conversation;
    if (switched) this.#startAfresh();
    if (changed.has("strings")) this.#strings = { ...transcriptStrings, ...this.strings };
    // A store's change names no property, so arriving text leaves the view, and other turns, alone.
    if (switched || changed.size > 0) this.#view = this.#createView();
  }

  protected override render(): TemplateResult {
    const snapshot = this.#snapshot.value;
    const view = this.#view;
    const strings = this.#strings;
    const isEmpty = !snapshot?.conversationLog.length && !this.#deliveries.value?.length;
    this.#list.element.hidden = isEmpty;
    return html`<div
        class="scroller"
        part="transcript"
        role="region"
        aria-label=${strings.transcript}
        tabindex="0"
      >
        ${view && snapshot?.pagination.hasMoreBefore ? renderOlder(this.#olderPage.value, view) : nothing}
        ${this.#list.element}
        <slot name="empty" ?hidden=${!snapshot || !isEmpty}></slot>
      </div>
      <button
        class="icon-button jump"
        part="jump"
        aria-label=${strings.jumpToLatest}
        title=${strings.jumpToLatest}
        ?hidden=${!this.away}
        @click=${this.#jump}
      >
        ${icon(arrowDownIcon)}
      </button>
      ${this.#announcer.element}`;
  }

  protected override updated(): void {
    const snapshot = this.#snapshot.value;
    const view = this.#view;
    const isFirstDrawing = this.#list.isEmpty;
    const entries = [...(snapshot?.conversationLog ?? []), ...(this.#deliveries.value ?? [])];
    this.#list.draw(entries, this.#scroller.viewport, (entry) => {
      const latest = entry === entries.at(-1);
      const phase = snapshot?.phase ?? "";
      return guard([entry, latest, phase, view], () => view && renderEntry(entry, latest, phase, view));
    });
    const scroller = this.renderRoot.firstElementChild as HTMLElement;
    if (this.isConnected && !this.#attached) this.#attach(scroller);
    // A button that has done its work is gone, and the keyboard should not have to start over.
    if (this.#hadFocus && !this.shadowRoot?.activeElement) scroller.focus({ preventScroll: true });
    void this.#afterText(this.#announcer.takeEnded(snapshot), isFirstDrawing);
  }

  /** Nothing if that is now. */
  #turnToDraw(): Promise<void> | undefined {
    const latest = this.#snapshot.value?.conversationLog.at(-1);
    // A page's first drawing runs cold code, so it gets a task of its own, and the clock another.
    if (latest && this.#list.isEmpty)
      return after(0)
        .then(prepareTimes)
        .then(() => after(0));
    const wait = this.#drawnAt + PACE_MS - performance.now();
    return wait > 0 && latest?.status === "working" ? after(wait) : undefined;
  }

  async #afterText(ended: Turn | undefined, isFirstDrawing: boolean): Promise<void> {
    const texts = this.#list.element.querySelectorAll<AssistantMarkdown>("assistant-markdown");
    await Promise.allSettled(
      [...texts].filter((text) => text.isUpdatePending).map((text) => text.updateComplete),
    );
    if (!this.isConnected) return;
    // The first layout loads fonts. It is left to the frame, where the scroller sees the list appear.
    if (!isFirstDrawing) this.#scroller.settle();
    if (ended) this.#announcer.sayTurn(ended, this.#list.articleOf(keyOf(ended)), this.#strings);
  }

  #attach(scroller: HTMLElement): void {
    const { signal } = (this.#attached = new AbortController());
    this.#scroller.attach(scroller, signal);
    // Heard from the store, since a quick delivery can come and go between two drawings.
    const stop = this.conversation?.$deliveries.listen((now, before) => {
      if (isNewSend(now.at(-1), before)) this.#scroller.follow();
    });
    if (stop) signal.addEventListener("abort", stop);
  }

  #detach(): void {
    this.#attached?.abort();
    this.#attached = undefined;
  }

  #startAfresh(): void {
    this.#detach();
    this.#list.clear();
    this.#scroller.follow();
    this.#announcer.takeEnded(null);
    this.#askedBefore = null;
    this.opened = new Set();
  }

  #createView(): View | undefined {
    const { conversation, imageOrigins, fenceRenderers, opened, copied } = this;
    if (!conversation) return undefined;
    return {
      conversation,
      imageOrigins,
      fenceRenderers,
      opened,
      copied,
      strings: this.#strings,
      userMessageFormat: this.userMessageFormat ?? "plain",
      progressPreviewLimit: this.progressPreviewLimit ?? 2,
      focusComposer: () => void emit(this, "assistant-focus-composer"),
      toggle: (id) => this.#toggle(id),
      unfold: (id) => this.#unfold(id),
      copy: (id, text) => void this.#copy(id, text),
    };
  }

  #redraw(): void {
    this.requestUpdate();
    this.performUpdate();
  }

  /** Once for each page: after a failure, or a page that did not join, the button is the way on. */
  #loadOlder(): void {
    const { hasMoreBefore, nextBeforeTurnId = null } = this.#snapshot.value?.pagination ?? {};
    if (!hasMoreBefore || nextBeforeTurnId === this.#askedBefore) return;
    this.#askedBefore = nextBeforeTurnId;
    void this.conversation?.loadOlder();
  }

  #jump(): void {
    this.renderRoot.querySelector<HTMLElement>(".scroller")?.focus({ preventScroll: true });
    this.#scroller.follow();
    this.#redraw();
  }

  #unfold(id: string): void {
    this.#scroller.pause();
    this.#toggle(id);
  }

  #toggle(id: string): void {
    const opened = new Set(this.opened);
    if (!opened.delete(id)) opened.add(id);
    this.opened = opened;
    this.#redraw();
  }

  async #copy(id: string, text: string): Promise<void> {
    const ok = await copyText(text);
    if (!this.isConnected) return;
    this.copied = { id, ok };
    this.#announcer.say(this.#strings[ok ? "copied" : "copyFailed"]);
    clearTimeout(this.#copiedTimer);
    this.#copiedTimer = setTimeout(() => (this.copied = undefined), COPIED_MS);
  }
}

function after(ms: number): Promise<void> {
  return new Promise((due) => setTimeout(due, ms));
}

function isNewSend(newest: Delivery | undefined, before: readonly Delivery[] = []): boolean {
  return newest?.state === "sending" && !before.some(({ messageId }) => messageId === newest.messageId);
}

define("assistant-transcript", AssistantTranscript);

declare global {
  interface HTMLElementTagNameMap {
    "assistant-transcript": AssistantTranscript;
  }
}
