// The AI SDK's UI messages: how each part is shown, and which parts can go back to a model.
import type { ToolCall } from "../../protocol/conversation.js";
import type { Json } from "../../protocol/json.js";
import type { Answer } from "../in-page/answer.js";
import type { InlineFile } from "../in-page/responder.js";

export interface UiMessage {
  id: string;
  role: string;
  metadata?: Json;
  parts: Part[];
}

/** The fields of every kind of part. Those that we do not name go back to the route as they came. */
export interface Part {
  type: string;
  id?: string;
  state?: string;
  text?: string;
  providerMetadata?: Json;
  url?: string;
  title?: string;
  mediaType?: string;
  filename?: string;
  data?: Json;
  toolCallId?: string;
  toolName?: string;
  toolMetadata?: Json;
  providerExecuted?: boolean;
  callProviderMetadata?: Json;
  resultProviderMetadata?: Json;
  input?: Json;
  rawInput?: Json;
  output?: Json;
  preliminary?: boolean;
  errorText?: string;
  approval?: { id: string; approved?: boolean; reason?: string; descriptor?: Json };
}

const STATUSES: Record<string, ToolCall["status"]> = {
  "input-streaming": "preparing",
  "approval-requested": "preparing",
  "output-available": "complete",
  "output-error": "failed",
  "output-denied": "denied",
};

const NO_RESULT = "The call ended without a result.";

export function showPart(part: Part, answer: Answer): void {
  const { type, text = "", url, title } = part;
  if (type === "text" || type === "reasoning") answer.write(part, roleOf(part), text);
  else if (type === "file") answer.file(part, fileOf(part));
  else if (type.startsWith("source-")) answer.cite({ ...(url && { url }), ...(title && { title }) });
  else if (type.startsWith("data-")) answer.notice(part, type, { value: part.data ?? null });
  else if (part.toolCallId !== undefined) answer.call(part, callOf(part));
}

export function roleOf({ type }: Part): "assistant" | "thinking" {
  return type === "text" ? "assistant" : "thinking";
}

export function fileOf({ url = "", mediaType = "", filename }: Part): InlineFile {
  const extension = /^\w+\/(\w{1,5})(\+|$)/.exec(mediaType.replace("text/plain", "text/txt"))?.[1];
  return { url, mediaType, fileName: filename ?? (extension ? `file.${extension}` : "file") };
}

function callOf(part: Part): Partial<ToolCall> {
  const { type, state = "", errorText, approval } = part;
  const denied = approval?.approved === false || state === "output-denied";
  const failed = errorText === undefined ? undefined : { code: "tool_failed", detail: errorText };
  return {
    name: part.toolName ?? type.slice("tool-".length),
    status: denied ? "denied" : (!part.preliminary && STATUSES[state]) || "running",
    title: part.title,
    arguments: part.input ?? part.rawInput,
    result: part.output,
    error: denied ? { code: "denied", detail: approval?.reason ?? "" } : failed,
  };
}

/** An earlier message as a model can take it, however its turn ended. Nothing, if nothing is left. */
export function replayable(message: UiMessage): UiMessage[] {
  if (message.role !== "assistant") return [message];
  const { parts } = message;
  // Providers refuse reasoning that is unsigned or that led to nothing.
  const lastWhole = parts.findLastIndex((part) => isWhole(part) && part.type !== "reasoning");
  const kept = parts.flatMap((part, index): Part[] => {
    if (part.type === "reasoning") return isWhole(part) && index < lastWhole ? [part] : [];
    if (part.type === "text" && !isWhole(part)) return part.text ? [{ type: "text", text: part.text }] : [];
    if (part.toolCallId === undefined || hasResult(part)) return [part];
    if (!isWhole(part)) return [];
    const { output, preliminary, approval, ...call } = part;
    return [{ ...call, state: "output-error", errorText: NO_RESULT }];
  });
  return kept.some(({ type }) => type !== "step-start") ? [{ ...message, parts: kept }] : [];
}

function hasResult({ state, preliminary }: Part): boolean {
  return !!state?.startsWith("output-") && !preliminary;
}

/** Whether it is something that the model said, and said to its end. */
function isWhole(part: Part): boolean {
  if (part.toolCallId === undefined)
    return /^(text|reasoning|file)$/.test(part.type) && part.state !== "streaming";
  // Only the provider can give the result of a tool of its own.
  return hasResult(part) || (part.state !== "input-streaming" && !part.providerExecuted);
}
