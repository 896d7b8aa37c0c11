import { html, nothing, type CSSResult, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { ConversationSummary } from "../../../transport/src/protocol/conversation.js";
import { MAX_TITLE_LENGTH } from "../../../transport/src/protocol/limits.js";
import type { ListFilter } from "../../../transport/src/store/list.js";
import { NO_FILTER } from "../../../transport/src/store/list-pages.js";
import { isComposing, keepFromPage } from "../composer/keys.js";
import { icon } from "../shared/icons.js";
import type { View } from "../shared/lazy-view.js";
import { fill } from "../shared/strings.js";
import { baseStyles, buttonStyles } from "../shared/theme.js";
import { Watch } from "../shared/watch.js";
import { Words } from "../shared/words.js";
import { Actions } from "./actions.js";
import type { AssistantConversationList } from "./conversation-list.js";
import { archiveIcon, composeIcon, searchIcon } from "./icons.js";
import { consume } from "./keys.js";
import { layerStyles } from "./layer-styles.js";
import { Looking } from "./looking.js";
import { noticeOf, renderNotice } from "./notices.js";
import { Rows } from "./rows.js";
import { Source } from "./source.js";
import { listStrings, type ListStrings } from "./strings.js";
import { frameStyles, rowStyles } from "./styles.js";
import { Switcher } from "./switcher.js";

const STORES = ["$conversations", "$filter", "$hasMore", "$reading", "$connection", "$problem"] as const;
/** Scrolling this near the end loads the next page. */
const NEAR_END_PX = 160;

export class ListView implements View {
  readonly styles: CSSResult[] = [baseStyles, buttonStyles, frameStyles, rowStyles, layerStyles];
  readonly #host: AssistantConversationList;
  readonly #words: Words<ListStrings>;
  readonly #source: Source;
  readonly #switcher: Switcher;
  readonly #actions: Actions;
  readonly #rows: Rows;

  constructor(host: AssistantConversationList) {
    this.#host = host;
    const words = (this.#words = new Words(host, listStrings));
    const source = (this.#source = new Source(host));
    const switcher = (this.#switcher = new Switcher(host, source));
    const actions = (this.#actions = new Actions(host, source, switcher, words));
    this.#rows = new Rows(host, { words, switcher, actions, looking: new Looking(host, source, switcher) });
    for (const name of STORES) new Watch<unknown>(host, () => source.store?.[name]);
  }

  render(): TemplateResult {
    const { store } = this.#source;
    const words = this.#words.value;
    const filter = store?.$filter.get() ?? NO_FILTER;
    const rows = store?.$conversations.get();
    const notice = noticeOf(this.#source, words);
    return html`<nav class="list" part="list" aria-label=${words.conversations}>
      <slot name="header"></slot>
      <div class="tools">
        <button class="row new" part="list-new" @click=${() => this.#startNew()}>
          ${icon(composeIcon)}<span>${words.newConversation}</span>
        </button>
        ${this.#search(filter.search)}
      </div>
      <div class="notices" role="status">${notice && renderNotice(notice, this.#words)}</div>
      <div class="scroller" @scroll=${({ target }: Event) => this.#onScroll(target as Element)}>
        ${filter.archived ? html`<h2 class="caption">${words.archivedConversations}</h2>` : nothing}
        ${this.#rows.render(rows ?? [])} ${notice?.title ? nothing : this.#afterRows(rows, filter)}
      </div>
      <div class="tools last">
        <button
          class="row"
          part="list-archived"
          aria-pressed=${filter.archived}
          @click=${() => store?.filter({ archived: !filter.archived })}
        >
          ${icon(archiveIcon)}<span>${words.archivedConversations}</span>
        </button>
      </div>
      <slot name="footer"></slot>
      <div class="visually-hidden" role="status" aria-atomic="false">
        <p>${this.#actions.announcement}</p>
        <p>${rows && filter.search.trim() ? this.#found(rows.length) : nothing}</p>
      </div>
      ${this.#rows.renderLayers(rows ?? [])}
    </nav>`;
  }

  #search(text: string): TemplateResult {
    const { store } = this.#source;
    const label = this.#words.value.searchConversations;
    const onKey = (event: KeyboardEvent): void => {
      keepFromPage(event);
      if (isComposing(event)) return;
      if (event.key === "ArrowDown") this.#rows.focus(0);
      else if (event.key === "Escape" && text) store?.filter({ search: "" });
      else return;
      consume(event);
    };
    return html`<label class="search" part="list-search">
      ${icon(searchIcon)}
      <input
        type="search"
        autocomplete="off"
        maxlength=${MAX_TITLE_LENGTH}
        aria-label=${label}
        placeholder=${label}
        .value=${live(text)}
        @input=${({ target }: Event) => store?.filter({ search: (target as HTMLInputElement).value })}
        @keydown=${onKey}
        @keypress=${keepFromPage}
        @keyup=${keepFromPage}
      />
    </label>`;
  }

  #afterRows(rows: ConversationSummary[] | null | undefined, { search, archived }: ListFilter): unknown {
    const { store } = this.#source;
    const words = this.#words.value;
    const loading = store?.$reading.get().state === "loading";
    if (!rows || (rows.length === 0 && loading)) {
      return html`<div
        class="placeholder"
        part="list-loading"
        role="progressbar"
        aria-label=${words.loadingConversations}
      >
        <i></i><i></i><i></i><i></i>
      </div>`;
    }
    if (store?.$hasMore.get()) {
      return html`<button
        class="row more"
        part="list-more"
        aria-disabled=${loading}
        @click=${() => this.#showMore(rows.length)}
      >
        ${words.moreConversations}
      </button>`;
    }
    if (rows.length > 0) return nothing;
    const reason = search.trim() ? words.noMatchingConversations : archived && words.noArchivedConversations;
    return html`<div class="empty" part="list-empty">
      ${reason || html`<slot name="empty">${words.noConversations}</slot>`}
    </div>`;
  }

  #found(count: number): string {
    const { value: words, locale } = this.#words;
    if (this.#source.store?.$reading.get().state !== "idle") return "";
    return count
      ? fill(words.conversationsFound, { count: count.toLocaleString(locale) })
      : words.noMatchingConversations;
  }

  #startNew(): void {
    if (!this.#switcher.startNew()) return;
    // Or its row would not show.
    this.#source.store?.filter(NO_FILTER);
    this.#switcher.reveal(true);
  }

  async #showMore(firstNew: number): Promise<void> {
    await this.#source.store?.loadMore();
    const wasWaiting = this.#host.matches(":focus-within");
    await this.#host.updateComplete;
    if (wasWaiting) this.#rows.focus(firstNew);
  }

  #onScroll({ scrollHeight, scrollTop, clientHeight }: Element): void {
    const { store } = this.#source;
    const nearEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    this.#rows.menu.place();
    if (nearEnd && store?.$reading.get().state === "idle") void store.loadMore();
  }
}
