import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModelV3 } from "@ai-sdk/provider";

export type Ending = "stop" | "length" | "refusal" | "calls";

/** A real provider client, and how to write the events that it reads. */
export interface Protocol {
  /** As `--model` spells it. */
  provider: string;
  model(baseURL: string, name?: string): LanguageModelV3;
  start: unknown[];
  text(text: string): unknown;
  /** Reports 11 tokens in and 7 out. */
  end(ending?: Ending): unknown[];
}

export const apiKey = "made-up.key";

export const chat: Protocol = {
  provider: "compatible",
  model: (baseURL, name = "local") => createOpenAICompatible({ name: "compatible", baseURL, apiKey })(name),
  start: [{ choices: [{ delta: { role: "assistant" } }] }],
  text: (content) => ({ choices: [{ delta: { content } }] }),
  end: (ending = "stop") => [
    {
      choices: [
        { delta: {}, finish_reason: { refusal: "content_filter", calls: "tool_calls" }[ending] ?? ending },
      ],
    },
    { choices: [], usage: { prompt_tokens: 11, completion_tokens: 7 } },
    "[DONE]",
  ],
};

export const responses: Protocol = {
  provider: "openai",
  model: (baseURL, name = "gpt-5") => createOpenAI({ baseURL, apiKey })(name),
  start: [
    { type: "response.created", response: { id: "resp_1", created_at: 1, model: "gpt-5" } },
    { type: "response.output_item.added", output_index: 0, item: { type: "message", id: "msg_1" } },
  ],
  text: (delta) => ({ type: "response.output_text.delta", item_id: "msg_1", output_index: 0, delta }),
  end(ending = "stop") {
    const usage = { input_tokens: 11, output_tokens: 7 };
    if (ending === "stop" || ending === "calls") return [{ type: "response.completed", response: { usage } }];
    const reason = ending === "length" ? "max_output_tokens" : "content_filter";
    return [{ type: "response.incomplete", response: { usage, incomplete_details: { reason } } }];
  },
};

export const anthropic: Protocol = {
  provider: "anthropic",
  model: (baseURL, name = "claude-sonnet-4-5") => createAnthropic({ baseURL, apiKey })(name),
  start: [
    { type: "message_start", message: { id: "msg_1", usage: { input_tokens: 11 } } },
    { type: "content_block_start", index: 1, content_block: { type: "text", text: "" } },
  ],
  text: (text) => ({ type: "content_block_delta", index: 1, delta: { type: "text_delta", text } }),
  end: (ending = "stop") =>
    anthropicEnd({ stop: "end_turn", length: "max_tokens", refusal: "refusal", calls: "tool_use" }[ending]),
};

export function anthropicEnd(reason: string): unknown[] {
  return [
    { type: "content_block_stop", index: 1 },
    { type: "message_delta", delta: { stop_reason: reason }, usage: { output_tokens: 7 } },
    { type: "message_stop" },
  ];
}

export const gemini: Protocol = {
  provider: "google",
  model: (baseURL, name = "gemini-2.5-flash") => createGoogleGenerativeAI({ baseURL, apiKey })(name),
  start: [],
  text: (text) => ({ candidates: [{ content: { role: "model", parts: [{ text }] } }] }),
  end: (ending = "stop") => [
    {
      candidates: [
        { finishReason: { stop: "STOP", length: "MAX_TOKENS", refusal: "SAFETY", calls: "STOP" }[ending] },
      ],
      usageMetadata: { promptTokenCount: 11, candidatesTokenCount: 7 },
    },
  ],
};

export const protocols: Protocol[] = [chat, responses, anthropic, gemini];

/** The events of a whole answer. */
export function saying(protocol: Protocol, ...chunks: string[]): unknown[] {
  return [...protocol.start, ...chunks.map(protocol.text), ...protocol.end()];
}
