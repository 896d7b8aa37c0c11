import { html, nothing, type CSSResult, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { attachmentsOf, type Attachments, type Upload } from "../../../transport/src/store/attachments.js";
import type { RetainedConversation } from "../../../transport/src/store/retained.js";
import { emit } from "../shared/emit.js";
import { closeIcon, icon } from "../shared/icons.js";
import type { View } from "../shared/lazy-view.js";
import { fill } from "../shared/strings.js";
import { baseStyles, buttonStyles } from "../shared/theme.js";
import { Watch } from "../shared/watch.js";
import { Words } from "../shared/words.js";
import type { AssistantAttachments } from "./attachments.js";
import { clipIcon } from "./icons.js";
import { previewStyles } from "./preview.styles.js";
import { Preview } from "./preview.js";
import { problemsView } from "./problems.js";
import { attachmentsStrings, type AttachmentsStrings } from "./strings.js";
import { tileStyles } from "./tile.styles.js";
import { trayStyles } from "./tray.styles.js";
import { isUnfinished, uploadView } from "./upload.js";

/** All of `<assistant-attachments>` that waits until there is something to show. */
export class Tray implements View {
  readonly styles: CSSResult[] = [baseStyles, buttonStyles, tileStyles, previewStyles, trayStyles];
  readonly #host: AssistantAttachments;
  readonly #words: Words<AttachmentsStrings>;
  readonly #preview: Preview;
  readonly #uploads: Watch<Upload[]>;
  #before: Upload[] = [];
  #announcement = "";
  #problems: string | null | undefined;

  constructor(host: AssistantAttachments) {
    this.#host = host;
    this.#words = new Words(host, attachmentsStrings);
    this.#preview = new Preview(host, this.#words);
    this.#uploads = new Watch(host, () => this.#store?.$uploads);
    new Watch(host, () => this.#store?.$refused);
  }

  get #store(): Attachments | undefined {
    return this.#host.conversation && attachmentsOf(this.#host.conversation);
  }

  add(conversation: RetainedConversation, files: File[]): void {
    attachmentsOf(conversation).add(files);
    this.#host.requestUpdate();
    void this.#host.updateComplete.then(() => {
      const list = this.#find(".files");
      list?.scrollTo({ left: list.scrollWidth * (list.matches(":dir(rtl)") ? -1 : 1) });
    });
  }

  /** Call it after each render. */
  updated(dragging: boolean): void {
    this.#coverWhile(dragging);
    // Where room is short the tray scrolls, and a new problem must not lie below its edge.
    const problems = this.#find(".problems")?.textContent;
    if (problems && problems !== this.#problems)
      this.#host.scrollTop = this.#find(".problems")?.offsetTop ?? 0;
    this.#problems = problems;
  }

  /** The cover is in the top layer, since the target is usually an ancestor that would clip it. */
  #coverWhile(dragging: boolean): void {
    const cover = this.#find(".drop-zone");
    if (!cover?.isConnected) return;
    if (dragging) {
      const target = this.#host.dropTarget ?? this.#host;
      // A launcher has no box of its own.
      const box = target.shadowRoot?.querySelector('[part="frame"]') ?? target;
      const { top, left, width, height } = box.getBoundingClientRect();
      for (const [name, pixels] of Object.entries({ top, left, width, height }))
        cover.style.setProperty(name, `${pixels}px`);
    }
    cover.togglePopover(dragging);
  }

  render(): unknown {
    const { noButton, conversation } = this.#host;
    const store = this.#store;
    if (!store) return nothing;
    const strings = this.#words.value;
    const uploads = this.#uploads.value ?? [];
    const rules = conversation?.$snapshot.get()?.capabilities.attachments;
    const dismiss = (): void => {
      store.$refused.set([]);
      this.#focusElsewhere();
    };
    return html`${uploads.length > 0 ? this.#list(store, uploads) : nothing}
      ${problemsView(store, this.#words, rules, dismiss)}
      ${
        rules && !noButton
          ? html`<button
              type="button"
              class="button attach"
              part="file-attach"
              @click=${() => this.#host.pick()}
            >
              ${icon(clipIcon)}${strings.attachFiles}
            </button>`
          : nothing
      }
      <div class="visually-hidden" role="status">${this.#announce(uploads)}</div>
      <div class="drop-zone" part="drop-zone" popover="manual">${icon(clipIcon)}${strings.dropFiles}</div>
      ${this.#preview.render(uploads.flatMap((one) => (one.state === "ready" ? [one.attachment] : [])))}`;
  }

  #list(store: Attachments, uploads: Upload[]): TemplateResult {
    const words = this.#words;
    const item = (upload: Upload, index: number): TemplateResult => {
      const { key, fileName: name } = upload;
      const stops = isUnfinished(upload);
      const label = fill(stops ? words.value.cancelUpload : words.value.removeFile, { name });
      const press = (): void => (stops ? store.cancel(key) : this.#remove(store, key, index));
      return html`<li class="file" part="file" data-state=${upload.state}>
        ${uploadView(upload, store, words, this.#preview)}
        <button type="button" class="remove" aria-label=${label} @click=${press}>${icon(closeIcon)}</button>
      </li>`;
    };
    return html`<ul class="files" part="files" aria-label=${words.value.files}>
      ${repeat(uploads, ({ key }) => key, item)}
    </ul>`;
  }

  #remove(store: Attachments, key: string, index: number): void {
    const buttons = this.#host.renderRoot.querySelectorAll<HTMLElement>(".remove");
    const neighbour = buttons[index + 1] ?? buttons[index - 1];
    store.remove(key);
    if (neighbour) neighbour.focus();
    else this.#focusElsewhere();
  }

  #focusElsewhere(): void {
    const attach = this.#find(".attach");
    if (attach) attach.focus();
    else emit(this.#host, "assistant-focus-composer");
  }

  #announce(uploads: Upload[]): string {
    const wasUnfinished = ({ key }: Upload): boolean =>
      this.#before.some((other) => other.key === key && isUnfinished(other));
    const names = uploads
      .filter((one) => one.state === "ready" && wasUnfinished(one))
      .map((one) => one.fileName);
    if (names.length > 0)
      this.#announcement = fill(this.#words.value.fileAttached, { name: names.join(", ") });
    if (uploads.length === 0) this.#announcement = "";
    this.#before = uploads;
    return this.#announcement;
  }

  #find(selector: string): HTMLElement | null {
    return this.#host.renderRoot.querySelector(selector);
  }
}
