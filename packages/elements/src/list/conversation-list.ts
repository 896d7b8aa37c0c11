import { LitElement } from "lit";
import { property } from "lit/decorators.js";
import type { Backend } from "../../../transport/src/store/backend.js";
import type { MarkdownFile } from "../../../transport/src/store/list-export.js";
import type { RetainOptions } from "../../../transport/src/store/retained.js";
import { isDormant } from "../launcher/dormant.js";
import { define } from "../shared/define.js";
import { LazyView } from "../shared/lazy-view.js";
import type { ListStrings } from "./strings.js";
import type { ListView } from "./view.js";

/**
 * A person's conversations by day, to start, switch, search, rename, archive, export and delete.
 * @slot header - Above the New button.
 * @slot empty - Shown while there is no conversation.
 * @slot footer - Below everything.
 * @csspart list - The box around everything.
 * @csspart list-new - The New button.
 * @csspart list-search - The box around the search field.
 * @csspart list-archived - The button that shows the archived conversations.
 * @csspart list-day - A day's heading.
 * @csspart list-item - A row.
 * @csspart list-item-current - The row of the conversation that is shown.
 * @csspart list-link - The button in a row that switches to it.
 * @csspart list-working - The mark of a conversation that is being answered.
 * @csspart list-unread - The mark of an answer that has not been seen.
 * @csspart list-actions - The button that opens a row's menu.
 * @csspart list-rename - The box in which a title is edited.
 * @csspart list-menu - A row's menu.
 * @csspart list-menu-item - An action in the menu.
 * @csspart list-confirm - The dialog that asks before deleting.
 * @csspart list-more - The button that loads the next page.
 * @csspart list-empty - What shows in place of rows.
 * @csspart list-loading - The placeholder before the rows have loaded.
 * @csspart list-notice - A failure, with its cause.
 * @cssprop --assistant-list-background - The background. A shade off `--assistant-background` by default.
 * @fires assistant-conversation-select - Before a switch, which cancelling prevents. `detail` is `{ conversationId, isNew }`.
 * @fires assistant-conversation-update - After a rename, archive or restore. `detail` has `conversationId`, and `title` or `archived`.
 * @fires assistant-conversation-delete - After a delete. `detail` is `{ conversationId }`.
 * @fires assistant-conversation-export - Before the download, which cancelling prevents. `detail` is `{ conversationId, fileName, markdown }`.
 */
export class AssistantConversationList extends LitElement {
  /** The id of the `<assistant-conversation>` to switch, whose server and credentials it then uses. */
  @property() for: string | undefined;
  /** Without `for`: the conversation that the page shows. */
  @property({ attribute: "conversation-id" }) conversationId: string | undefined;
  /** Without `for`: where the server is mounted. */
  @property() endpoint: string | undefined;
  /** Without `for`: the page's name for whoever is signed in. While it is empty, the list waits. */
  @property({ attribute: "actor-key" }) actorKey: string | undefined;
  /** Without `for`: with "token", the list waits for `getToken`. */
  @property() auth: RetainOptions["auth"];
  /** Without `for`: passed to the server's `authenticate`. */
  @property() surface: string | undefined;
  /** Without `for`: passed to the server's `authenticate`. */
  @property() workspace: string | undefined;
  /** Without `for`: takes the place of `endpoint`. It needs `list` and `subscribeToList`. */
  @property({ attribute: false }) backend: Backend | undefined;
  /** Without `for`: gives a bearer token. */
  @property({ attribute: false }) getToken: RetainOptions["getToken"];
  /** Without `for`: takes the place of `fetch`. */
  @property({ attribute: false }) request: RetainOptions["request"];
  /** Replaces any of its words. */
  @property({ attribute: false }) strings: Partial<ListStrings> | undefined;
  /** @internal Server-rendered React has yet to set the properties. */
  @property({ attribute: "defer-hydration", type: Boolean }) deferHydration = false;

  readonly #view: LazyView<ListView> = new LazyView(
    this,
    async () => new (await import("./view.js")).ListView(this),
  );

  protected override render(): unknown {
    return this.#view.render(!this.deferHydration && !isDormant(this));
  }
}

define("assistant-conversation-list", AssistantConversationList);

declare global {
  interface HTMLElementTagNameMap {
    "assistant-conversation-list": AssistantConversationList;
  }
  interface GlobalEventHandlersEventMap {
    "assistant-conversation-select": CustomEvent<{ conversationId: string; isNew: boolean }>;
    "assistant-conversation-update": CustomEvent<{
      conversationId: string;
      title?: string;
      archived?: boolean;
    }>;
    "assistant-conversation-delete": CustomEvent<{ conversationId: string }>;
    "assistant-conversation-export": CustomEvent<{ conversationId: string } & MarkdownFile>;
  }
}
