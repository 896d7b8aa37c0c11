// Shows a thread's messages in a turn's answer.
import { isPlainObject, parseJson, type Json } from "../../protocol/json.js";
import type { Answer, TextRole } from "../in-page/answer.js";
import type { Call, ThreadMessage } from "./events.js";

export const textKey = (messageId: string): string => `text ${messageId}`;
export const callKey = (toolCallId: string): string => `call ${toolCallId}`;

/** Undefined for what is not the agent's own word, such as an instruction. */
export function roleOf({ role, subagentRunId }: ThreadMessage): TextRole | undefined {
  if (role === "reasoning") return "thinking";
  if (role === "assistant") return subagentRunId ? "commentary" : "assistant";
  return undefined;
}

export function showMessage(message: ThreadMessage, answer: Answer): void {
  const { id, content, toolCalls = [] } = message;
  const role = roleOf(message);
  if (role && typeof content === "string") answer.write(textKey(id), role, content);
  for (const call of toolCalls) showCall(call, answer);
  if (message.role === "tool") showResult(message, answer);
  if (message.role === "activity" && isPlainObject(content))
    answer.notice(textKey(id), message.activityType ?? "activity", content);
}

export function showCall({ id, function: { name, arguments: text } }: Call, answer: Answer): void {
  const known = answer.callOf(callKey(id))?.status ?? "preparing";
  answer.call(callKey(id), {
    name,
    arguments: valueOf(text || "{}"),
    status: known === "preparing" ? "running" : known,
  });
}

function showResult({ toolCallId = "", content, error }: ThreadMessage, answer: Answer): void {
  const key = callKey(toolCallId);
  if ((answer.callOf(key)?.status ?? "denied") === "denied") return;
  const parts = Array.isArray(content) ? content.map(({ text }) => text) : [content];
  const text = parts.filter((part) => typeof part === "string").join("");
  if (error) answer.call(key, { status: "failed", error: { code: "tool_failed", detail: error } });
  else answer.call(key, { status: "complete", result: valueOf(text) });
}

/** Arguments and results are JSON only by convention. */
function valueOf(text: string): Json {
  const value = parseJson(text) as Json | undefined;
  return value === undefined ? text : value;
}
