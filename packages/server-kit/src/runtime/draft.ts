import type { ConversationState } from "../../../transport/src/protocol/conversation.js";
import type { Change } from "../../../transport/src/protocol/events.js";
import type { WriteTransaction } from "../storage/contract.js";
import { put, type Head, type TurnRecord } from "./records.js";

export interface Queued {
  id: string;
  record: TurnRecord;
}

/** A commit in the making. None of it takes effect in memory until storage has it. */
export interface Draft {
  readonly tx: WriteTransaction;
  head: Head;
  inbox: Queued[];
  /** Whether output is still held only in memory. */
  unsaved: boolean;
  readonly changes: Change[];
  readonly patch: Partial<ConversationState>;
  readonly effects: (() => void)[];
}

/** What a conversation's row in a list holds. */
export interface Summary {
  title: string | null;
  status: ConversationState["status"];
}

/** Later than any before it, even where the storage was emptied in between. */
export function startEpoch(head: Head, now: number): void {
  head.epoch = Math.max(head.epoch + 1, Math.floor(now));
  head.sequence = 0;
}

export async function putHead(tx: WriteTransaction, head: Head): Promise<void> {
  await put(tx, "head", "head", head);
  if (!head.tip) return;
  const summary = { title: head.title, status: head.leased ? "working" : "ready" } satisfies Summary;
  await tx.setListing({ sortKey: tx.now, summary, dueAt: head.leased ? tx.now : null });
}
