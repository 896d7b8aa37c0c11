import type { Message, Turn } from "../../../transport/src/protocol/conversation.js";
import type { Problem } from "../../../transport/src/protocol/problem.js";
import type { WriteTransaction } from "../storage/contract.js";
import { putHead, startEpoch } from "./draft.js";
import { get, getHead, putTurn, range, turnKey } from "./records.js";

export const interrupted: Problem = {
  code: "interrupted",
  detail: "The server stopped before this answer was finished. Send the message again to get a new one.",
};

/** Takes over from a writer that never let go. Its turn keeps the saved text, and is not replayed. */
export async function recover(tx: WriteTransaction, commitId: string): Promise<void> {
  const head = await getHead(tx);
  if (!head.leased) return;
  const record = head.tip && (await get(tx, "turns", turnKey(head.tip)));
  if (record?.turn.status === "working") {
    const messages = await Promise.all(record.turn.messages.map((message) => withSavedText(tx, message)));
    const turn: Turn = { ...record.turn, messages, status: "interrupted", error: interrupted };
    await putTurn(tx, { ...record, turn });
  }
  // Readers may have seen deltas that were never saved, so their cursors must not match again.
  startEpoch(head, tx.now);
  await putHead(tx, { ...head, commitId, leased: false, unread: true });
}

async function withSavedText(tx: WriteTransaction, message: Message): Promise<Message> {
  if (message.status !== "inProgress") return message;
  let { text } = message;
  // A checkpoint that seemed to fail may have landed, so the next one can overlap it.
  for (const { id, value } of await range(tx, "checkpoints")) text += value.slice(text.length - Number(id));
  return { ...message, text, status: "incomplete" };
}
