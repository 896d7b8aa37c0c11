import type { ConversationState } from "../../../transport/src/protocol/conversation.js";
import type { Problem } from "../../../transport/src/protocol/problem.js";
import type { Draft } from "./draft.js";
import { refusal } from "./refusal.js";

export const saveFailed: Problem = refusal(
  "save_failed",
  "The latest answer could not be saved, so nothing new is taken. Try saving it again.",
).problem;

/** The public state that follows from the records. */
export function stateOf({
  head,
  inbox,
  unsaved,
}: Pick<Draft, "head" | "inbox" | "unsaved">): Partial<ConversationState> {
  return {
    title: head.title,
    archived: head.archived,
    unread: head.unread,
    selection: head.selection,
    status: unsaved ? "unavailable" : head.leased ? "working" : "ready",
    error: unsaved ? saveFailed : null,
    queuePaused: inbox.length > 0 && !head.leased,
  };
}

/** A patch of only what differs. */
export function patchOf(
  state: ConversationState,
  wanted: Partial<ConversationState>,
): Partial<ConversationState> {
  const differing = Object.entries(wanted).filter(
    ([name, value]) => state[name as keyof typeof state] !== value,
  );
  return Object.fromEntries(differing);
}
