import type { Message, TextMessage, Turn } from "../../../transport/src/protocol/conversation.js";
import type { Delivery } from "../../../transport/src/store/retained.js";

/** One item of the transcript: a turn, or a message that is not part of one yet. */
export type Entry = Turn | Delivery;

/** A message, or a run of reasoning messages. */
export type Row = Message | [Message, ...Message[]];

const SHOWN_ROLES = ["user", "assistant", "commentary", "thinking", "system", "notice"];

export function isTurn(entry: Entry): entry is Turn {
  return "messages" in entry;
}

export function inputOf(turn: Turn): TextMessage | undefined {
  const first = turn.messages[0];
  return first?.role === "user" ? first : undefined;
}

/** A delivery and the turn that it becomes share a key, and so their DOM. */
export function keyOf(entry: Entry): string {
  return isTurn(entry) ? (inputOf(entry)?.messageId ?? entry.turnId) : entry.messageId;
}

export function answersOf(turn: Turn): Message[] {
  return turn.messages.filter(({ role, text }) => role === "assistant" && text);
}

export function rowsOf(entry: Entry): Row[] {
  if (!isTurn(entry)) return [{ role: "user", messageId: entry.messageId, text: entry.text, at: entry.at }];
  const rows: Row[] = [];
  for (const message of entry.messages) {
    if (!SHOWN_ROLES.includes(message.role)) continue;
    const last = rows.at(-1);
    if (message.role !== "thinking") rows.push(message);
    else if (Array.isArray(last)) last.push(message);
    else rows.push([message]);
  }
  return rows;
}

/** In pixels, for an entry that has never been drawn. */
export function estimateHeight(entry: Entry): number {
  const answerLength = isTurn(entry) ? (entry.messages.at(-1)?.text?.length ?? 0) : 0;
  return 150 + Math.round(answerLength / 2.5);
}
