import { isSettled, type Feedback } from "../../../transport/src/protocol/conversation.js";
import type { Input } from "../../../transport/src/protocol/operations.js";
import { inBackground, type Context } from "./environment.js";
import type { LiveConversation } from "./live.js";
import { findTurn, put, turnKey } from "./records.js";
import { refusal } from "./refusal.js";
import { turnIdOf } from "./turn-output.js";

export interface FeedbackReport {
  context: Context;
  conversationId: string;
  turnId: string;
  messageId: string;
  /** Null where a rating was taken back. */
  feedback: Feedback | null;
}

export async function setFeedback(
  live: LiveConversation,
  { messageId, feedback }: Input<"setFeedback">,
  context: Context,
): Promise<void> {
  const turnId = turnIdOf(messageId);
  const found = await live.read((tx) => findTurn(tx, turnId));
  const record = typeof found === "object" ? found : undefined;
  const answer = record?.turn.messages.find((one) => one.messageId === messageId);
  if (!record || answer?.role !== "assistant") {
    throw refusal("message_not_found", "This conversation has no such answer. Use an answer's messageId.");
  }
  const { turn } = record;
  if (!isSettled(turn))
    throw refusal("conversation_busy", "This answer is not finished. Rate it when it is.");
  const { feedback: before = null, ...unrated } = answer;
  if (before === feedback) return;
  const message = feedback ? { ...unrated, feedback } : unrated;
  const messages = turn.messages.map((one) => (one === answer ? message : one));
  await live.commit(async ({ tx, changes }) => {
    await put(tx, "turns", turnKey(turn), { ...record, turn: { ...turn, messages } });
    changes.push({ type: "message", turnId, message });
  });
  const { onFeedback, log } = live.settings;
  const conversationId = live.key.id;
  inBackground(log, conversationId, () =>
    onFeedback?.({ context, conversationId, turnId, messageId, feedback }),
  );
}
