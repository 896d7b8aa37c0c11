// An actor's conversations, kept up to date, and what can be done to each.
import { atom, batch, type ReadableAtom, type WritableAtom } from "nanostores";
import { apiOf, type AssistantApi } from "../client/api.js";
import { siteOf } from "../client/http.js";
import type { ApiOptions } from "../client/options.js";
import { thisPage } from "../client/page.js";
import type { ConversationSummary } from "../protocol/conversation.js";
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from "../protocol/limits.js";
import type { Problem } from "../protocol/problem.js";
import type { Connection } from "./backend.js";
import { exportMarkdown, type ExportLabels, type MarkdownFile } from "./list-export.js";
import { ListPages, NO_FILTER, type ListFilter, type ListReading } from "./list-pages.js";
import { problemOf } from "./outgoing.js";

export type { ListFilter };

export interface ListOptions extends ApiOptions {
  /** Takes the place of `endpoint`. */
  backend?: AssistantApi;
  /** How many conversations come first, and with each `loadMore`. 20 unless given. */
  pageSize?: number;
}

/** No action rejects. One that fails resolves to false or null, and sets `$problem`. */
export interface RetainedConversationList {
  /** Newest first. Null until it has loaded, and once the actor has changed or lost access. */
  readonly $conversations: ReadableAtom<ConversationSummary[] | null>;
  readonly $filter: ReadableAtom<ListFilter>;
  readonly $hasMore: ReadableAtom<boolean>;
  /** "loading" until the rows answer the filter, or the next page is there. Live updates are silent. */
  readonly $reading: ReadableAtom<ListReading>;
  readonly $connection: ReadableAtom<Connection>;
  /** Why the latest action failed. The next action clears it. */
  readonly $problem: WritableAtom<Problem | null>;

  /** Changes the given fields, and goes back to one page. */
  filter(change: Partial<ListFilter>): void;
  /** Resolves once the next page is there, or could not be read. */
  loadMore(): Promise<void>;
  rename(conversationId: string, title: string): Promise<boolean>;
  archive(conversationId: string): Promise<boolean>;
  restore(conversationId: string): Promise<boolean>;
  delete(conversationId: string): Promise<boolean>;
  /** Nobody asks for this, so its failure sets no `$problem`. */
  markRead(conversationId: string): Promise<boolean>;
  /** The current branch, from its first message to its last. */
  exportMarkdown(conversationId: string, labels?: Partial<ExportLabels>): Promise<MarkdownFile | null>;
  /** Connects and reads now, without waiting for the next try. */
  reconnect(): void;
  release(): void;
}

/** Follows the actor's conversations, over the socket that its retained conversations use, until `release()`. */
export function retainConversationList(options: ListOptions = {}): RetainedConversationList {
  const { pageSize = DEFAULT_PAGE_SIZE } = options;
  if (!Number.isInteger(pageSize) || pageSize < 1 || pageSize > MAX_PAGE_SIZE)
    throw new RangeError(`pageSize must be a whole number from 1 to ${MAX_PAGE_SIZE}, not ${pageSize}.`);
  const page = thisPage();
  const api = options.backend ?? apiOf(siteOf(page, options));
  const pages = new ListPages(page, api, pageSize);
  const $connection = atom<Connection>({ state: "connecting" });
  const $problem = atom<Problem | null>(null);
  let actorKey: string | null = null;
  /** Aborted when the actor changes, so that nothing begun for one is finished for the next. */
  let era = new AbortController();

  function setActor(next: string | null): void {
    batch(() => {
      if (actorKey !== null) {
        endEra();
        era = new AbortController();
        pages.$filter.set(NO_FILTER);
        $problem.set(null);
      }
      actorKey = next;
      if (next !== null) pages.start();
    });
  }

  function endEra(): void {
    era.abort();
    pages.wipe();
  }

  async function attempt<Result>(action: (signal: AbortSignal) => Promise<Result>): Promise<Result | null> {
    const { signal } = era;
    $problem.set(null);
    try {
      const result = await action(signal);
      return signal.aborted ? null : result;
    } catch (error) {
      if (!signal.aborted) $problem.set(problemOf(error));
      return null;
    }
  }

  /** Shows a change as soon as the server has it. Null stands for a delete. */
  async function change(
    id: string,
    fields: { title: string } | { archived: boolean } | null,
  ): Promise<boolean> {
    const input = { conversationId: id, ...fields };
    const done = await attempt<object>((signal) => (fields ? api.update : api.delete)(input, { signal }));
    if (done) pages.amend(id, fields);
    return !!done;
  }

  async function markRead(conversationId: string): Promise<boolean> {
    const { signal } = era;
    const { unread, generation, headTurnId } = await api.read({ conversationId, limit: 1 }, { signal });
    if (unread && headTurnId)
      await api.update({ conversationId, generation, readTurnId: headTurnId }, { signal });
    return true;
  }

  const subscription = api.subscribeToList({
    event: () => pages.refresh(),
    connection(connection) {
      $connection.set(connection);
      if (connection.state === "live" && pages.$reading.get().state === "failed") pages.retry();
    },
    actor: setActor,
  });

  return {
    $conversations: pages.$rows,
    $filter: pages.$filter,
    $hasMore: pages.$hasMore,
    $reading: pages.$reading,
    $connection,
    $problem,
    filter: (fields) => pages.filter(fields),
    loadMore: () => pages.loadMore(),
    rename: (id, title) => change(id, { title: title.trim() }),
    archive: (id) => change(id, { archived: true }),
    restore: (id) => change(id, { archived: false }),
    delete: (id) => change(id, null),
    markRead: (id) => markRead(id).catch(() => false),
    exportMarkdown: (id, labels) => attempt((signal) => exportMarkdown(api, id, labels, signal)),
    reconnect() {
      subscription.reconnect();
      pages.retry();
    },
    release() {
      subscription.close();
      endEra();
    },
  };
}
