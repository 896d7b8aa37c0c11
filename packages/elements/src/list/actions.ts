import type { ConversationSummary } from "../../../transport/src/protocol/conversation.js";
import type { MarkdownFile } from "../../../transport/src/store/list-export.js";
import { emit } from "../shared/emit.js";
import type { Words } from "../shared/words.js";
import type { AssistantConversationList } from "./conversation-list.js";
import type { Source } from "./source.js";
import type { ListStrings } from "./strings.js";
import type { Switcher } from "./switcher.js";

/** A browser reads a download's address some time after the click. */
const DOWNLOAD_MS = 60_000;

/** Carries out what a person asks of a row, and tells the page and a screen reader. */
export class Actions {
  /** What has just been done. */
  announcement = "";
  readonly #host: AssistantConversationList;
  readonly #source: Source;
  readonly #switcher: Switcher;
  readonly #words: Words<ListStrings>;

  constructor(
    host: AssistantConversationList,
    source: Source,
    switcher: Switcher,
    words: Words<ListStrings>,
  ) {
    this.#host = host;
    this.#source = source;
    this.#switcher = switcher;
    this.#words = words;
  }

  async rename(conversationId: string, title: string): Promise<boolean> {
    const done = await this.#announcing(
      "conversationRenamed",
      this.#source.store?.rename(conversationId, title),
    );
    if (done) emit(this.#host, "assistant-conversation-update", { conversationId, title });
    return done;
  }

  async toggleArchived({ id: conversationId, archived: was }: ConversationSummary): Promise<void> {
    const change = this.#source.store?.[was ? "restore" : "archive"](conversationId);
    if (await this.#announcing(was ? "conversationRestored" : "conversationArchived", change))
      emit(this.#host, "assistant-conversation-update", { conversationId, archived: !was });
  }

  async delete(conversationId: string): Promise<void> {
    if (!(await this.#announcing("conversationDeleted", this.#source.store?.delete(conversationId)))) return;
    emit(this.#host, "assistant-conversation-delete", { conversationId });
    if (conversationId !== this.#switcher.current) return;
    // Nothing leads back to this draft, so the browser need not keep it.
    this.#source.target?.conversation?.$draft.set("");
    this.#switcher.startNew();
  }

  async export(conversationId: string): Promise<void> {
    const words = this.#words.value;
    const file = await this.#source.store?.exportMarkdown(conversationId, {
      untitled: words.untitledConversation,
      user: words.exportUser,
      assistant: words.exportAssistant,
      unfinished: words.exportUnfinished,
    });
    if (file && emit(this.#host, "assistant-conversation-export", { conversationId, ...file }, true))
      download(file);
  }

  async #announcing(word: keyof ListStrings, change: Promise<boolean> | undefined): Promise<boolean> {
    // Emptied first, or the same words would not be spoken twice.
    this.#announce("");
    const done = !!(await change);
    if (done) this.#announce(this.#words.value[word]);
    return done;
  }

  #announce(text: string): void {
    this.announcement = text;
    this.#host.requestUpdate();
  }
}

function download({ fileName, markdown }: MarkdownFile): void {
  const href = URL.createObjectURL(new Blob([markdown], { type: "text/markdown;charset=utf-8" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
