import { html, nothing, type ReactiveElement, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { ConversationSummary } from "../../../transport/src/protocol/conversation.js";
import { editIcon, icon } from "../shared/icons.js";
import { fill } from "../shared/strings.js";
import type { Words } from "../shared/words.js";
import type { Actions } from "./actions.js";
import { Confirmation } from "./confirmation.js";
import { atMidnight, byDay } from "./days.js";
import { FocusKeeper } from "./focus-keeper.js";
import { archiveIcon, dotsIcon, downloadIcon, restoreIcon, trashIcon } from "./icons.js";
import { consume, itemAfterKey } from "./keys.js";
import type { Looking } from "./looking.js";
import { Menu } from "./menu.js";
import { Renaming } from "./renaming.js";
import type { ListStrings } from "./strings.js";
import type { Switcher } from "./switcher.js";

interface Collaborators {
  words: Words<ListStrings>;
  switcher: Switcher;
  looking: Looking;
  actions: Actions;
}

/** The rows by day. Tab stops at one of them, so that a long list is quickly passed, and arrows move on. */
export class Rows {
  readonly menu: Menu;
  readonly #host: ReactiveElement;
  readonly #with: Collaborators;
  readonly #keeper: FocusKeeper;
  readonly #confirmation: Confirmation;
  readonly #renaming: Renaming;
  #lastFocused: string | undefined;
  /** A press on the button of an open menu closes that before the click, which must not open it again. */
  #pressedWhileOpen = false;

  constructor(host: ReactiveElement, collaborators: Collaborators) {
    this.#host = host;
    this.#with = collaborators;
    this.#keeper = new FocusKeeper(host);
    this.menu = new Menu(host, this.#keeper);
    this.#confirmation = new Confirmation(host);
    this.#renaming = new Renaming(host, this.#keeper, collaborators.actions);
    host.addController(atMidnight(host));
  }

  focus(index: number): void {
    this.#keeper.rows[index]?.querySelector("button")?.focus();
  }

  render(rows: ConversationSummary[]): unknown {
    const { words, switcher } = this.#with;
    const tabStop = [this.#lastFocused, switcher.current, rows[0]?.id].find((id) =>
      rows.some((row) => row.id === id),
    );
    return repeat(
      byDay(rows, words.locale),
      ({ ago }) => ago,
      ({ ago, label, rows }) =>
        html`<h2 class="day" part="list-day" id="day-${ago}">${label}</h2>
          <ul role="list" aria-labelledby="day-${ago}">
            ${repeat(
              rows,
              ({ id }) => id,
              (row) => this.#row(row, row.id === tabStop),
            )}
          </ul>`,
    );
  }

  /** The menu and the dialog, for as long as their row is there. */
  renderLayers(rows: ConversationSummary[]): TemplateResult {
    const { words, actions } = this.#with;
    const chosen = rows.find(({ id }) => id === this.menu.openFor);
    const doomed = rows.find(({ id }) => id === this.#confirmation.openFor);
    return html`${chosen && this.#menuOf(chosen)}
    ${doomed && this.#confirmation.render(this.#titleOf(doomed), words.value, () => actions.delete(doomed.id))}`;
  }

  #titleOf({ title }: ConversationSummary): string {
    return title || this.#with.words.value.untitledConversation;
  }

  #row(row: ConversationSummary, isTabStop: boolean): TemplateResult {
    const isCurrent = row.id === this.#with.switcher.current;
    return html`<li
      class="item ${isCurrent ? "current" : ""}"
      part="list-item ${isCurrent ? "list-item-current" : ""}"
      data-id=${row.id}
      @focusin=${() => ((this.#lastFocused = row.id), this.#host.requestUpdate())}
    >
      ${
        this.#renaming.render(row.id, this.#with.words.value.conversationTitle) ??
        this.#buttons(row, isCurrent, isTabStop ? 0 : -1)
      }
    </li>`;
  }

  #buttons(row: ConversationSummary, isCurrent: boolean, tabIndex: number): TemplateResult {
    const { words, switcher } = this.#with;
    const title = this.#titleOf(row);
    const onKey = (event: KeyboardEvent): void => this.#onKey(event, row);
    return html`<button
        class="row link"
        part="list-link"
        tabindex=${tabIndex}
        title=${title}
        aria-current=${isCurrent ? "true" : nothing}
        @keydown=${onKey}
        @click=${({ detail: clicks }: MouseEvent) => switcher.select(row.id) && switcher.reveal(clicks > 0)}
      >
        <span dir="auto">${title}</span>${this.#mark(row)}
      </button>
      <button
        class="icon-button actions"
        part="list-actions"
        tabindex=${tabIndex}
        aria-label=${fill(words.value.conversationActions, { title })}
        aria-haspopup="menu"
        aria-expanded=${this.menu.openFor === row.id}
        @keydown=${onKey}
        @pointerdown=${() => (this.#pressedWhileOpen = this.menu.openFor === row.id)}
        @click=${({ detail: clicks }: MouseEvent) => (clicks > 0 && this.#pressedWhileOpen ? this.menu.close() : this.menu.open(row.id))}
      >
        ${icon(dotsIcon)}
      </button>`;
  }

  #mark({ id, status, unread }: ConversationSummary): TemplateResult | undefined {
    const { words, looking } = this.#with;
    const mark = (kind: string, label: string): TemplateResult =>
      html`<i class="mark ${kind}" part="list-${kind}" role="img" aria-label=${label}></i>`;
    if (status === "working") return mark("working", words.value.conversationWorking);
    return unread && id !== looking.conversationId
      ? mark("unread", words.value.conversationUnread)
      : undefined;
  }

  #menuOf(row: ConversationSummary): TemplateResult {
    const { actions } = this.#with;
    const words = this.#with.words.value;
    return this.menu.render(fill(words.conversationActions, { title: this.#titleOf(row) }), [
      { label: words.renameConversation, outline: editIcon, run: () => this.#renaming.open(row) },
      { label: words.exportConversation, outline: downloadIcon, run: () => actions.export(row.id) },
      {
        label: row.archived ? words.restoreConversation : words.archiveConversation,
        outline: row.archived ? restoreIcon : archiveIcon,
        run: () => actions.toggleArchived(row),
      },
      {
        label: words.deleteConversation,
        outline: trashIcon,
        danger: true,
        run: () => this.#confirmation.open(row.id),
      },
    ]);
  }

  #onKey(event: KeyboardEvent, row: ConversationSummary): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { rows } = this.#keeper;
    const index = rows.findIndex(({ dataset }) => dataset.id === row.id);
    const next = itemAfterKey(event, rows, index);
    if (next) this.focus(rows.indexOf(next));
    else if (event.key === "F2") this.#renaming.open(row);
    else if (event.key === "Delete") this.#confirmation.open(row.id);
    else return;
    consume(event);
  }
}
