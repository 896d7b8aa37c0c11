// The AI SDK's UI message stream. Only the fields that we act on are checked.
import * as v from "valibot";
import type { Json } from "../../protocol/json.js";
import { parseEvent } from "../route.js";

interface Described {
  providerMetadata?: Json;
}

export interface OfCall extends Described {
  toolCallId: string;
  providerExecuted?: boolean;
  toolMetadata?: Json;
}

export interface OfInput extends OfCall {
  toolName: string;
  dynamic?: boolean;
  title?: string;
  input?: Json;
}

export type Chunk =
  | { type: "start"; messageId?: string; messageMetadata?: Json }
  | { type: "finish"; finishReason?: string; messageMetadata?: Json }
  | { type: "message-metadata"; messageMetadata?: Json }
  | { type: "start-step" | "abort" }
  | { type: "error"; errorText: string }
  | ({ type: `${"text" | "reasoning"}-${"start" | "delta" | "end"}`; id: string; delta?: string } & Described)
  | ({ type: "tool-input-start" | "tool-input-available" } & OfInput)
  | ({ type: "tool-input-error"; errorText: string } & OfInput)
  | ({ type: "tool-output-available"; output?: Json; preliminary?: boolean } & OfCall)
  | ({ type: "tool-output-error"; errorText: string } & OfCall)
  | ({ type: "tool-output-denied" } & OfCall)
  | ({ type: "tool-approval-request"; approvalId: string; approvalDescriptor?: Json } & OfCall)
  | ({ type: "tool-approval-response"; approvalId: string; approved: boolean; reason?: string } & Described)
  | { type: "source-url" | "source-document" | "file" | "reasoning-file" | "custom" }
  | { type: "data"; name: string; id?: string; data?: Json; transient?: boolean };

const text = v.string();
const maybeText = v.optional(text);
const ofCall = { toolCallId: text };
const ofInput = { ...ofCall, toolName: text, title: maybeText };

function chunk<const Entries extends v.ObjectEntries>(types: string[], entries: Entries) {
  return v.looseObject({ ...entries, type: v.picklist(types) });
}

const schema = v.variant("type", [
  chunk(["text-delta", "reasoning-delta"], { id: text, delta: text }),
  chunk(["text-start", "text-end", "reasoning-start", "reasoning-end"], { id: text, delta: maybeText }),
  chunk(["start"], { messageId: maybeText }),
  chunk(["finish", "message-metadata", "start-step", "abort", "custom"], {}),
  chunk(["error"], { errorText: text }),
  chunk(["tool-input-start", "tool-input-available"], ofInput),
  chunk(["tool-input-error"], { ...ofInput, errorText: text }),
  chunk(["tool-output-available", "tool-output-denied"], ofCall),
  chunk(["tool-output-error"], { ...ofCall, errorText: text }),
  chunk(["tool-approval-request"], { ...ofCall, approvalId: text }),
  chunk(["tool-approval-response"], { approvalId: text, approved: v.boolean(), reason: maybeText }),
  chunk(["source-url"], { url: text, title: maybeText }),
  chunk(["source-document"], { title: text }),
  chunk(["file", "reasoning-file"], { url: text, mediaType: text, filename: maybeText }),
]);

export function parseChunk(event: { type: string }): Chunk | undefined {
  if (event.type.startsWith("data-")) return { ...event, type: "data", name: event.type };
  return parseEvent(schema, event) as Chunk | undefined;
}
