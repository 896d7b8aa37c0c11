// The loaded rows of a list. One read is under way at a time, and one that is out of date is dropped.
import { atom, batch, type WritableAtom } from "nanostores";
import type { AssistantApi } from "../client/api.js";
import type { Page } from "../client/page.js";
import type { ConversationSummary } from "../protocol/conversation.js";
import { MAX_PAGE_SIZE } from "../protocol/limits.js";
import type { Problem } from "../protocol/problem.js";
import { isRefusal, problemOf } from "./outgoing.js";

export interface ListFilter {
  /** Words that a title must hold, whatever their case and accents. */
  search: string;
  /** The archived conversations, in place of the others. */
  archived: boolean;
}

export type ListReading = { state: "idle" } | { state: "loading" } | { state: "failed"; problem: Problem };

export const NO_FILTER: ListFilter = { search: "", archived: false };

const TYPING_PAUSE_MS = 150;
/** However busy the scope, the list rests this long between reads. */
const REST_MS = 200;
const LONGEST_RETRY_MS = 15_000;
const IDLE: ListReading = { state: "idle" };
const LOADING: ListReading = { state: "loading" };

export class ListPages {
  readonly $rows: WritableAtom<ConversationSummary[] | null> = atom(null);
  readonly $filter: WritableAtom<ListFilter> = atom(NO_FILTER);
  readonly $hasMore: WritableAtom<boolean> = atom(false);
  readonly $reading: WritableAtom<ListReading> = atom(LOADING);
  readonly #page: Page;
  readonly #api: AssistantApi;
  readonly #pageSize: number;
  /** How many rows should be loaded. */
  #wanted: number;
  #next: string | null = null;
  /** Whether the loaded rows have to be read again, from the top. */
  #stale = true;
  /** False while there is nobody to read for. */
  #started = false;
  #failures = 0;
  /** Calls off the read or the pause that is under way. */
  #cancel: (() => void) | undefined;

  constructor(page: Page, api: AssistantApi, pageSize: number) {
    this.#page = page;
    this.#api = api;
    this.#wanted = this.#pageSize = pageSize;
  }

  start(): void {
    this.#started = true;
    this.$reading.set(LOADING);
    this.#readAnew();
  }

  wipe(): void {
    this.#started = false;
    this.#cancel?.();
    this.#cancel = undefined;
    this.#wanted = this.#pageSize;
    this.#failures = 0;
    batch(() => {
      this.$rows.set(null);
      this.$hasMore.set(false);
      this.$reading.set(IDLE);
    });
  }

  /** Any number of calls during a read, or the rest after it, lead to one more. */
  refresh(): void {
    this.#stale = true;
    if (!this.#cancel) this.#readAnew();
  }

  retry(): void {
    if (this.#started) this.start();
  }

  filter(change: Partial<ListFilter>): void {
    const before = this.$filter.get();
    const { search = before.search, archived = before.archived } = change;
    const otherView = archived !== before.archived;
    batch(() => {
      this.$filter.set({ search, archived });
      if (!this.#started || (!otherView && search.trim() === before.search.trim())) return;
      // The rows stay while a person types, but the other view's would be taken for this one's.
      if (otherView) this.$rows.set(null);
      this.$hasMore.set(false);
      this.$reading.set(LOADING);
      this.#wanted = this.#pageSize;
      this.#failures = 0;
      this.#stale = true;
      this.#readAfter(otherView || !search.trim() ? 0 : TYPING_PAUSE_MS);
    });
  }

  async loadMore(): Promise<void> {
    if (this.$hasMore.get() && this.$reading.get() !== LOADING) {
      this.#wanted = (this.$rows.get()?.length ?? 0) + this.#pageSize;
      this.$reading.set(LOADING);
      void this.#read();
    }
    if (!this.#started || this.$reading.get() !== LOADING) return;
    await new Promise<void>((resolve) => {
      const stop = this.$reading.listen(() => (stop(), resolve()));
    });
  }

  /** Applies a change that the server has confirmed, which a read under way may not know of. */
  amend(id: string, fields: Partial<ConversationSummary> | null): void {
    const { archived } = this.$filter.get();
    const amended = (row: ConversationSummary): ConversationSummary[] =>
      fields && (fields.archived ?? archived) === archived ? [{ ...row, ...fields }] : [];
    this.$rows.set(this.$rows.get()?.flatMap((row) => (row.id === id ? amended(row) : row)) ?? null);
    this.#readAnew();
  }

  #readAnew(): void {
    this.#stale = true;
    if (this.#started) void this.#read();
  }

  #readAfter(ms: number): void {
    this.#cancel?.();
    this.#cancel = this.#page.after(ms, () => {
      this.#cancel = undefined;
      if (this.#stale) void this.#read();
    });
  }

  async #read(): Promise<void> {
    const abort = new AbortController();
    this.#cancel?.();
    const fromTop = this.#stale;
    this.#stale = false;
    this.#cancel = () => {
      abort.abort();
      this.#stale ||= fromTop;
    };
    const outcome = await this.#fetch(fromTop, abort.signal).catch(problemOf);
    if (abort.signal.aborted) return;
    this.#cancel = undefined;
    if (!("rows" in outcome)) return this.#failed(outcome);
    this.#failures = 0;
    this.#next = outcome.next;
    this.#readAfter(REST_MS);
    batch(() => {
      this.$rows.set(outcome.rows);
      this.$hasMore.set(outcome.next !== null);
      this.$reading.set(IDLE);
    });
  }

  async #fetch(
    fromTop: boolean,
    signal: AbortSignal,
  ): Promise<{ rows: ConversationSummary[]; next: string | null }> {
    const { search, archived } = this.$filter.get();
    const query = { search: search.trim() || undefined, archived: archived || undefined };
    const rows = fromTop ? [] : [...(this.$rows.get() ?? [])];
    let next = fromTop ? undefined : this.#next;
    while (next !== null && rows.length < this.#wanted) {
      const limit = Math.min(this.#wanted - rows.length, MAX_PAGE_SIZE);
      const page = await this.#api.list({ ...query, limit, after: next });
      signal.throwIfAborted();
      const known = new Set(rows.map(({ id }) => id));
      rows.push(...page.conversations.filter(({ id }) => !known.has(id)));
      next = page.next;
    }
    return { rows, next: next ?? null };
  }

  #failed(problem: Problem): void {
    this.#stale = true;
    const pause = Math.min(1000 * 2 ** this.#failures++, LONGEST_RETRY_MS);
    if (!isRefusal(problem) || problem.status === 429)
      this.#readAfter(pause + (problem.retryAfter ?? 0) * 1000);
    this.$reading.set({ state: "failed", problem });
  }
}
