// The changes among deliveries that take the reader to the end.
import type { Turn } from "../../../transport/src/protocol/conversation.js";
import type { Delivery } from "../../../transport/src/store/retained.js";
import { keyOf } from "./entries.js";

export function isNewSend(newest: Delivery | undefined, before: readonly Delivery[]): boolean {
  const isSend = newest?.state === "sending" && !newest.replacesTurnId;
  return isSend && !before.some(({ messageId }) => messageId === newest.messageId);
}

/** An edit or a regeneration may be far from the end, until the server has it. */
export function hasReplaced(latest: Turn | undefined, before: readonly Delivery[]): boolean {
  return (
    !!latest && before.some(({ messageId, replacesTurnId }) => replacesTurnId && messageId === keyOf(latest))
  );
}
