import { html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { extensionOf } from "../../../transport/src/store/extension.js";
import type { RetainedConversation } from "../../../transport/src/store/retained.js";
import type { State } from "../../../transport/src/store/state.js";
import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";
import { LazyView } from "../shared/lazy-view.js";
import type { AttachmentsStrings } from "./strings.js";

/** Two trays can watch one element, and a file must be added once. */
const taken = new WeakSet<Event>();

function fileWorkOf(conversation: RetainedConversation): State["$fileWork"] {
  return extensionOf(conversation, "fileWork", ({ $fileWork }) => $fileWork);
}

/**
 * The files that go with the next message. It takes no room where the server takes no files.
 * @csspart files - The list.
 * @csspart file - One file.
 * @csspart file-name - The name of a file that has no thumbnail.
 * @csspart file-preview - The dialog that shows a file.
 * @csspart file-attach - The Attach button.
 * @csspart file-problems - Names the files that were not attached, and says why.
 * @csspart drop-zone - Covers the drop target while files are dragged over it.
 * @fires assistant-focus-composer - When the control that had the focus has gone.
 */
export class AssistantAttachments extends ConversationPart {
  /** Leaves out the Attach button, for a host that has its own and calls `pick()`. */
  @property({ type: Boolean, attribute: "no-button" }) noButton = false;
  /** The element on which files can be dropped and pasted. Itself, unless given. */
  @property({ attribute: false }) dropTarget: HTMLElement | null | undefined;
  /** Replaces any of its words. */
  @property({ attribute: false }) strings: Partial<AttachmentsStrings> | undefined;
  @state() private dragging = false;

  readonly #snapshot = this.watch(
    ({ $snapshot }) => $snapshot,
    (snapshot) => [snapshot?.capabilities.attachments],
  );
  readonly #files = this.watch(({ $draftAttachments }) => $draftAttachments);
  readonly #work = this.watch(fileWorkOf);
  readonly #tray = new LazyView(this, async () => new (await import("./tray.js")).Tray(this));
  #listening: AbortController | undefined;

  /** Opens the browser's file chooser. */
  pick(): void {
    this.renderRoot.querySelector("input")?.click();
  }

  /** Uploads these files, to go with the next message. Resolves once they are listed, or refused. */
  async add(files: Iterable<File>): Promise<void> {
    const { conversation } = this;
    const chosen = [...files];
    if (!conversation) return;
    const $work = fileWorkOf(conversation);
    const before = $work.get();
    // Enter must not send the text alone while the rest of this element is being fetched.
    $work.set("working");
    try {
      (await this.#tray.load()).add(conversation, chosen);
    } catch (error) {
      $work.set(before === "failed" ? before : "none");
      throw error;
    }
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#listen();
  }

  protected override updated(changed: PropertyValues): void {
    if (changed.has("dropTarget") || !this.#listening) this.#listen();
    this.#tray.view?.updated(this.dragging);
  }

  override render(): unknown {
    const rules = this.#snapshot.value?.capabilities.attachments;
    const hasFiles = !!this.#files.value?.length || (this.#work.value ?? "none") !== "none";
    const chooser = html`<input
      type="file"
      multiple
      hidden
      .accept=${String(rules?.accept)}
      @change=${this.#chosen}
    />`;
    return [
      rules ? chooser : nothing,
      this.#tray.render(hasFiles || this.dragging || (!!rules && !this.noButton)),
    ];
  }

  #listen(): void {
    this.#listening?.abort();
    this.#listening = this.isConnected ? new AbortController() : undefined;
    if (!this.#listening) return;
    for (const type of ["dragenter", "dragover", "dragleave", "drop", "paste"])
      (this.dropTarget ?? this).addEventListener(type, this.#transfer, { signal: this.#listening.signal });
  }

  readonly #transfer = (event: Event): void => {
    const { type, dataTransfer, clipboardData, relatedTarget } = event as DragEvent & ClipboardEvent;
    const data = dataTransfer ?? clipboardData;
    if (!data?.types.includes("Files") || !this.#snapshot.value?.capabilities.attachments) return;
    const delivers = type === "drop" || type === "paste";
    const left = type === "dragleave" && !(this.dropTarget ?? this).contains(relatedTarget as Node | null);
    this.dragging = !delivers && !left;
    // Text that is pasted with the files still goes into the box.
    if (!clipboardData?.getData("text/plain")) event.preventDefault();
    if (!delivers || taken.has(event)) return;
    taken.add(event);
    this.add(data.files).catch(reportError);
  };

  #chosen({ target }: { target: HTMLInputElement }): void {
    this.add(target.files ?? []).catch(reportError);
    // So that the same file can be chosen again.
    target.value = "";
  }
}

define("assistant-attachments", AssistantAttachments);

declare global {
  interface HTMLElementTagNameMap {
    "assistant-attachments": AssistantAttachments;
  }
}
