import type { Snapshot, ToolCall, Turn } from "../protocol/conversation.js";

export function callsOf(turn: Turn | undefined): ToolCall[] {
  return turn?.messages.flatMap((message) => (message.role === "tool" ? [message.call] : [])) ?? [];
}

/** Only the newest turn can have a call that has not ended. */
export function latestCalls(snapshot: Snapshot | null | undefined): ToolCall[] {
  return callsOf(snapshot?.conversationLog.at(-1));
}

export function callsForPage(snapshot: Snapshot | null | undefined): ToolCall[] {
  return latestCalls(snapshot).filter(({ waitingFor }) => waitingFor === "page");
}
