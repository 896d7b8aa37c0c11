// The thread as of one turn: what goes back to the server with the next.
import { thisPage } from "../../client/page.js";
import type { Json } from "../../protocol/json.js";
import type { Interrupt, ThreadMessage } from "./events.js";

export interface Thread {
  /** By id, in order. Turns share them, so a message is replaced and never changed. */
  messages: Map<string, ThreadMessage>;
  /** The ids of the messages and calls that have begun and not ended. */
  unfinished: Set<string>;
  /** The ids of the messages before `question`. */
  earlier: Set<string>;
  question: ThreadMessage;
  state: Json;
  /** What the server still waits to hear about. */
  interrupts: Interrupt[];
}

/** The thread with `question` after it, mended so that a model can take it however the last turn ended. */
export function threadAfter(before: Thread | undefined, question: ThreadMessage): Thread {
  const { state = {}, interrupts = [] } = before ?? {};
  const history = before ? mended(before) : [];
  const messages = new Map([...history, question].map((one) => [one.id, one]));
  const earlier = new Set(history.map(({ id }) => id));
  return { messages, earlier, unfinished: new Set(), question, state, interrupts };
}

/** Activities stay in the page. A result goes straight after its call, where providers require it. */
export function outgoing({ messages }: Thread): ThreadMessage[] {
  const groups: ThreadMessage[][] = [];
  const groupOfCall = new Map<string | undefined, ThreadMessage[]>();
  for (const message of messages.values()) {
    if (message.role === "activity") continue;
    const group = groupOfCall.get(message.toolCallId) ?? [];
    if (group.push(message) === 1) groups.push(group);
    for (const { id } of message.toolCalls ?? []) groupOfCall.set(id, group);
  }
  return groups.flat();
}

function mended({ messages, unfinished, interrupts }: Thread): ThreadMessage[] {
  const all = [...messages.values()];
  // The server itself answers a call that it interrupted.
  const answered = new Set([...all, ...interrupts].map(({ toolCallId }) => toolCallId));
  return all.flatMap((message) => {
    if (message.role === "reasoning" && unfinished.has(message.id)) return [];
    if (message.role !== "assistant") return [message];
    const { toolCalls = [], ...said } = message;
    const calls = toolCalls.filter(({ id }) => !unfinished.has(id));
    if (calls.length === 0) return said.content ? [said] : [];
    return [{ ...said, toolCalls: calls }, ...calls.filter(({ id }) => !answered.has(id)).map(noResult)];
  });
}

function noResult({ id: toolCallId }: { id: string }): ThreadMessage {
  const error = "The call ended without a result.";
  return { id: thisPage().createId(), role: "tool", toolCallId, content: error, error };
}
