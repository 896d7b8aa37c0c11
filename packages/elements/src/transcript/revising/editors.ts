import { html, nothing, type ReactiveController, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { TextMessage, Turn } from "../../../../transport/src/protocol/conversation.js";
import type { RetainedConversation } from "../../../../transport/src/store/retained.js";
import { asksToSend, keepFromPage } from "../../composer/keys.js";
import { button } from "../button.js";
import { inputOf, keyOf, revisionOf } from "../entries.js";
import type { View } from "../view.js";
import type { Surroundings } from "./reviser.js";

/** An open editor. It is kept here, because an entry's DOM comes and goes. */
interface Edit {
  turn: Turn;
  conversationId: string;
  /** What it was opened with. */
  original: string;
  text: string;
  /** The hold on the conversation through which it was last seen. */
  seenIn?: RetainedConversation;
  saving?: boolean;
}

/** Edits sent messages in their place. */
export class Editors implements ReactiveController {
  readonly #around: Surroundings;
  readonly #edits = new Set<Edit>();

  constructor(around: Surroundings) {
    this.#around = around;
    around.host.addController(this);
  }

  open(turn: Turn, text: string, { conversationId }: RetainedConversation): void {
    if (!this.#editOf(turn, conversationId)) this.#edits.add({ turn, conversationId, original: text, text });
    this.#around.scroller.pause();
    this.#around.refresh();
    const box = this.#find<HTMLTextAreaElement>(turn, "textarea");
    box?.focus({ preventScroll: true });
    box?.setSelectionRange(box.value.length, box.value.length);
    box?.closest(".editor")?.scrollIntoView({ block: "nearest" });
  }

  /** Nothing unless this message is being edited. */
  render(turn: Turn, input: TextMessage, view: View): TemplateResult | undefined {
    const { strings, conversation } = view;
    const edit = this.#editOf(turn, conversation.conversationId);
    if (!edit || input !== inputOf(turn)) return undefined;
    edit.seenIn = conversation;
    const isBlank = (): boolean => !edit.text.trim() && !input.attachments?.length;
    const inactive = isBlank() || isWaiting(turn, view);
    const save = (): void => void this.#save(edit, input, view);
    const cancel = (): void => this.#cancel(edit);
    const onInput = ({ target }: Event): void => {
      const wasBlank = isBlank();
      const box = target as HTMLTextAreaElement;
      box.parentElement?.setAttribute("data-text", (edit.text = box.value));
      if (isBlank() !== wasBlank) this.#around.refresh();
    };
    const onKey = (event: KeyboardEvent): void => {
      keepFromPage(event);
      if (!asksToSend(event, this.#around.host.submitOn)) return;
      event.preventDefault();
      if (!inactive) save();
    };
    const onEscape = (event: KeyboardEvent): void => {
      if (event.key !== "Escape") return;
      // A dialog or a launcher around the transcript would close as well.
      event.preventDefault();
      event.stopPropagation();
      cancel();
    };
    return html`<div class="editor" part="editor" @keydown=${onEscape}>
      <div class="grower" data-text=${edit.text}>
        <textarea
          part="editor-input"
          rows="1"
          dir="auto"
          aria-label=${strings.editMessage}
          .value=${live(edit.text)}
          @input=${onInput}
          @keydown=${onKey}
          @keypress=${keepFromPage}
          @keyup=${keepFromPage}
        ></textarea>
      </div>
      <div class="buttons">
        <p><bdi>${isWaiting(turn, view) ? strings.editWaits : strings.editKeeps}</bdi></p>
        <div class="buttons">
          ${button(strings.cancelEdit, cancel)}
          <button
            class="button primary"
            part="editor-save"
            aria-disabled=${inactive || nothing}
            @click=${inactive ? nothing : save}
          >
            ${strings.saveEdit}
          </button>
        </div>
      </div>
    </div>`;
  }

  /** Hands the text to the composer if its message has gone, as when another tab changes the branch. */
  hostUpdate(): void {
    const { conversation } = this.#around.host;
    for (const edit of this.#edits) {
      if (!conversation || edit.seenIn !== conversation) continue;
      const log = conversation.$snapshot.get()?.conversationLog;
      if (log?.findLast(({ turnId }) => turnId === edit.turn.turnId)) continue;
      this.#edits.delete(edit);
      // With no snapshot, access is lost, and the next person must not find it.
      if (log && edit.text !== edit.original) conversation.appendDraft(edit.text);
    }
  }

  /** The editor closes only once the store holds the text, which from then on keeps it through any failure. */
  async #save(edit: Edit, input: TextMessage, { conversation, focusComposer }: View): Promise<void> {
    const { turn, text } = edit;
    const held = () => revisionOf(turn, conversation.$deliveries.get());
    if (edit.saving) return;
    const earlier = held();
    if (earlier) {
      edit.saving = true;
      const withdrawn = await conversation.discard(earlier.messageId);
      edit.saving = false;
      if (!withdrawn) return;
      // It is now the only copy.
      edit.original = input.text;
      if (edit.text !== text) return;
    }
    void (text === input.text
      ? conversation.regenerate(turn.turnId)
      : conversation.send({ text, data: input.data, replacesTurnId: turn.turnId }));
    if (!held()) return;
    this.#close(edit);
    focusComposer();
  }

  #cancel(edit: Edit): void {
    this.#close(edit);
    this.#find(edit.turn, '.input :is([part="message-edit"], .delivery button)')?.focus();
  }

  #close(edit: Edit): void {
    this.#edits.delete(edit);
    this.#around.refresh();
  }

  #editOf({ turnId }: Turn, conversationId: string): Edit | undefined {
    for (const edit of this.#edits)
      if (edit.turn.turnId === turnId && edit.conversationId === conversationId) return edit;
    return undefined;
  }

  #find<Found extends HTMLElement>(turn: Turn, selector: string): Found | null | undefined {
    return this.#around.list.articleOf(keyOf(turn))?.querySelector<Found>(selector);
  }
}

/** An earlier try that waits for a connection is no obstacle: saving takes its place. */
function isWaiting(turn: Turn, { busy, deliveries }: View): boolean {
  const earlier = revisionOf(turn, deliveries);
  return busy && !(earlier?.state === "sending" && earlier.waiting);
}
