import type { ConversationState, Message, Snapshot, Turn } from "./conversation.js";
import { keepOlderTurns } from "./pages.js";

/** A change to a conversation, before it is numbered. */
export type Change =
  | { type: "turn"; turn: Turn }
  | { type: "message"; turnId: string; message: Message }
  | Delta
  | { type: "state"; patch: Partial<ConversationState> };

interface Delta {
  type: "delta";
  turnId: string;
  messageId: string;
  /** Where `text` goes, in UTF-16 code units. */
  offset: number;
  text: string;
}

export type ConversationEvent = (
  | Change
  | { type: "snapshot"; snapshot: Snapshot }
  // Stands for an event from a newer server, which only moves the cursor.
  | { type: "unknown" }
) & { cursor: string };

/** The conversation after `event`. Pure; whatever the event leaves alone keeps its identity. */
export function applyEvent(snapshot: Snapshot, event: ConversationEvent): Snapshot {
  const next = { ...changed(snapshot, event), cursor: event.cursor };
  if (next.interimReply && endsInterimReply(event, next.interimReply.turnId)) next.interimReply = null;
  return next;
}

/** It follows from other events, so that no way of ending a turn can leave one behind. */
function endsInterimReply(event: ConversationEvent, turnId: string): boolean {
  if (event.type === "turn") return event.turn.turnId === turnId && event.turn.status !== "working";
  return event.type === "message" && event.message.role === "assistant";
}

function changed(snapshot: Snapshot, event: ConversationEvent): Snapshot {
  switch (event.type) {
    case "snapshot":
      return keepOlderTurns(snapshot, event.snapshot);
    case "state":
      return { ...snapshot, ...event.patch };
    case "turn":
      return event.turn.status === "queued" ? enqueue(snapshot, event.turn) : place(snapshot, event.turn);
    case "message":
      return withMessages(snapshot, event.turnId, (messages) => upsert(messages, event.message, "messageId"));
    case "delta":
      return withMessages(snapshot, event.turnId, (messages) => messages.map((one) => appended(one, event)));
    default:
      return snapshot;
  }
}

function enqueue(snapshot: Snapshot, turn: Turn): Snapshot {
  return { ...snapshot, queue: upsert(snapshot.queue, turn, "turnId") };
}

function place(snapshot: Snapshot, turn: Turn): Snapshot {
  const log = snapshot.conversationLog;
  const queue = snapshot.queue.some(({ turnId }) => turnId === turn.turnId)
    ? snapshot.queue.filter(({ turnId }) => turnId !== turn.turnId)
    : snapshot.queue;
  const index = turn.depth - (log[0]?.depth ?? 0);
  if (index < 0 || index > log.length) return { ...snapshot, queue };
  if (log[index]?.turnId === turn.turnId)
    return { ...snapshot, queue, conversationLog: log.with(index, turn) };
  // A new turn at a taken depth starts another branch, which the turns after it are not part of.
  return { ...snapshot, queue, headTurnId: turn.turnId, conversationLog: [...log.slice(0, index), turn] };
}

function withMessages(snapshot: Snapshot, turnId: string, change: (old: Message[]) => Message[]): Snapshot {
  const log = snapshot.conversationLog;
  const index = log.findLastIndex((turn) => turn.turnId === turnId);
  const turn = log[index];
  if (!turn) return snapshot;
  return { ...snapshot, conversationLog: log.with(index, { ...turn, messages: change(turn.messages) }) };
}

function appended(message: Message, { messageId, offset, text }: Delta): Message {
  if (message.messageId !== messageId) return message;
  // The offset makes a repeated delta add nothing, and one past a gap add nothing wrong.
  const known = message.text.length - offset;
  if (known < 0 || known >= text.length) return message;
  return { ...message, text: message.text + text.slice(known) };
}

function upsert<Item>(items: Item[], item: Item, id: keyof Item): Item[] {
  const index = items.findLastIndex((other) => other[id] === item[id]);
  return index < 0 ? [...items, item] : items.with(index, item);
}
