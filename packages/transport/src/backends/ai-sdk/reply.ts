// Builds one assistant message from a route's chunks, as `useChat` would, and shows it as it grows.
import { isPlainObject, type Json } from "../../protocol/json.js";
import type { Answer } from "../in-page/answer.js";
import type { Ending } from "../in-page/responder.js";
import { failure, malformed, reported, truncated } from "../problems.js";
import type { Reader } from "../route.js";
import { parseChunk, type Chunk, type OfCall, type OfInput } from "./chunks.js";
import { roleOf, showPart, type Part, type UiMessage } from "./parts.js";

const BAD_ENDINGS = new Map([
  ["length", ["output_limit", "The answer reached its length limit. Ask for the rest."]],
  ["content-filter", ["refused", "The model declined to answer. Try other words."]],
  ["error", ["provider_error", "The model's provider reported an error. Try again."]],
] as const);

/** Reads one response. After an approval, another goes on with the same message. */
export class Reply implements Reader {
  readonly #message: UiMessage;
  readonly #answer: Answer;
  /** Texts that have begun and not ended, by type and id. */
  readonly #open = new Map<string, Part>();
  /** The newest call of each id. */
  readonly #calls = new Map<string | undefined, Part>();
  /** Models reuse a call's id from one step to the next. */
  readonly #stepCalls = new Set<string>();
  readonly #data = new Map<string, Part>();
  #ending: string | undefined;

  constructor(message: UiMessage, answer: Answer) {
    this.#message = message;
    this.#answer = answer;
    for (const part of message.parts) {
      this.#calls.set(part.toolCallId, part);
      if (part.id !== undefined) this.#data.set(`${part.type} ${part.id}`, part);
    }
  }

  get finished(): boolean {
    return this.#ending !== undefined;
  }

  event(event: { type: string }): void {
    const chunk = parseChunk(event);
    if (chunk) this.#apply(chunk);
  }

  /** A route that writes its own chunks often sends no `finish`, so the closing mark stands for it. */
  end(marked: boolean): Ending {
    if (this.#ending === "abort") return "cancelled";
    const bad = BAD_ENDINGS.get(this.#ending as never);
    if (bad) throw failure(bad[0], bad[1]);
    // When a provider's stream breaks off, the route still finishes, but names no real reason.
    const vouched = this.#ending === "stop" || this.#ending === "tool-calls";
    const halfSaid =
      this.#open.size > 0 || this.#message.parts.some(({ state }) => state === "input-streaming");
    if (!vouched && (halfSaid || !(marked || this.finished))) throw truncated();
    for (const part of this.#open.values()) part.state = "done";
    return "complete";
  }

  #apply(chunk: Chunk): void {
    if ("messageMetadata" in chunk) this.#addMetadata(chunk.messageMetadata);
    switch (chunk.type) {
      case "start":
        this.#message.id = chunk.messageId ?? this.#message.id;
        this.#ending = undefined;
        return;
      case "finish":
        this.#ending = chunk.finishReason ?? "other";
        return;
      case "abort":
        this.#ending = "abort";
        return;
      case "error":
        throw reported(chunk.errorText);
      case "start-step":
        this.#stepCalls.clear();
        return this.#add({ type: "step-start" });
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        return this.#text(chunk);
      case "tool-input-start":
        return this.#input(chunk, { state: "input-streaming" });
      case "tool-input-available":
        return this.#input(chunk, { state: "input-available", input: chunk.input });
      case "tool-input-error": {
        const input = chunk.dynamic ? { input: chunk.input } : { rawInput: chunk.input };
        return this.#input(chunk, { state: "output-error", errorText: chunk.errorText, ...input });
      }
      case "tool-output-available":
        return this.#update(chunk, {
          state: "output-available",
          output: chunk.output,
          preliminary: chunk.preliminary,
        });
      case "tool-output-error": {
        const { errorText } = chunk;
        return this.#update(chunk, {
          state: "output-error",
          errorText,
          output: undefined,
          preliminary: undefined,
        });
      }
      case "tool-output-denied":
        return this.#update(chunk, { state: "output-denied" });
      case "tool-approval-request": {
        // The rest may hold a signature, which the route checks.
        const { type, toolCallId, approvalId: id, approvalDescriptor: descriptor, ...rest } = chunk;
        return this.#update(
          { toolCallId },
          { state: "approval-requested", approval: { ...rest, id, descriptor } },
        );
      }
      case "tool-approval-response": {
        const { approvalId: id, approved, reason } = chunk;
        const { toolCallId = "", approval } =
          this.#message.parts.findLast((it) => it.approval?.id === id) ?? {};
        const decided = { ...approval, id, approved, reason };
        return this.#update({ toolCallId }, { state: "approval-responded", approval: decided });
      }
      case "data":
        return chunk.transient ? undefined : this.#putData(chunk.name, chunk.id, chunk.data);
      case "message-metadata":
        return;
      default:
        return this.#add(chunk);
    }
  }

  #add(part: Part): void {
    this.#message.parts.push(part);
    showPart(part, this.#answer);
  }

  #text({ type: chunkType, id, delta = "", providerMetadata }: Extract<Chunk, { id: string }>): void {
    const [type = "", step] = chunkType.split("-");
    const key = `${type} ${id}`;
    if (step === "start") {
      const begun = { type, text: "", state: "streaming", ...(type === "reasoning" && { id }) };
      this.#open.set(key, begun);
      this.#add(begun);
    }
    const part = this.#open.get(key);
    if (!part) throw malformed(`has a ${chunkType} with no ${type}-start`);
    part.text += delta;
    part.providerMetadata = providerMetadata ?? part.providerMetadata;
    this.#answer.append(part, roleOf(part), delta);
    if (step !== "end") return;
    part.state = "done";
    this.#open.delete(key);
    this.#answer.end(part);
  }

  #input(chunk: OfInput, change: Omit<Part, "type">): void {
    const { toolCallId, toolName, dynamic, title } = chunk;
    if (!this.#stepCalls.has(toolCallId)) {
      const part = {
        toolCallId,
        ...(dynamic ? { type: "dynamic-tool", toolName } : { type: `tool-${toolName}` }),
      };
      this.#stepCalls.add(toolCallId);
      this.#calls.set(toolCallId, part);
      this.#message.parts.push(part);
    }
    this.#update(chunk, { ...change, ...(title && { title }) });
  }

  #update(
    { toolCallId, providerMetadata, providerExecuted, toolMetadata }: OfCall,
    change: Omit<Part, "type">,
  ): void {
    const part = this.#calls.get(toolCallId);
    if (!part) throw malformed("goes on with a tool call that it never began");
    Object.assign(part, change);
    part.providerExecuted = providerExecuted ?? part.providerExecuted;
    part.toolMetadata = toolMetadata ?? part.toolMetadata;
    const field = part.state?.startsWith("output-") ? "resultProviderMetadata" : "callProviderMetadata";
    part[field] = providerMetadata ?? part[field];
    showPart(part, this.#answer);
  }

  /** A data part with a known id takes the place of the earlier one. */
  #putData(type: string, id: string | undefined, data: Json | undefined): void {
    const known = id === undefined ? undefined : this.#data.get(`${type} ${id}`);
    if (known) return showPart(Object.assign(known, { data }), this.#answer);
    const part = { type, id, data };
    if (id !== undefined) this.#data.set(`${type} ${id}`, part);
    this.#add(part);
  }

  #addMetadata(more: Json | undefined): void {
    if (more === undefined || more === null) return;
    const metadata = (this.#message.metadata = merged(this.#message.metadata, more));
    if (isPlainObject(metadata)) this.#answer.data = metadata;
  }
}

function merged(known: Json | undefined, more: Json): Json {
  if (!isPlainObject(known) || !isPlainObject(more)) return more;
  const changes = Object.entries(more).map(([key, value]) => [key, merged(known[key], value)] as const);
  return { ...known, ...Object.fromEntries(changes) };
}
