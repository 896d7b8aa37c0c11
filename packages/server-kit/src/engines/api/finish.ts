import type { LanguageModelV2StreamPart, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import type { Usage } from "../../../../transport/src/protocol/conversation.js";
import type { Failure } from "./problems.js";

export type FinishPart = Extract<LanguageModelV3StreamPart | LanguageModelV2StreamPart, { type: "finish" }>;

/** Finish reasons of DeepSeek, vLLM and OpenRouter for an answer that the server gave up on. */
const GIVEN_UP = ["insufficient_system_resource", "abort", "error"];

export const truncated: Failure = { code: "stream_truncated", retryable: true };

export function failureAtFinish({ finishReason }: FinishPart, hasText: boolean): Failure | undefined {
  const { unified, raw } =
    typeof finishReason === "string" ? { unified: finishReason, raw: undefined } : finishReason;
  switch (unified) {
    case "length":
      return { code: raw === "model_context_window_exceeded" ? "context_too_long" : "output_limit" };
    case "content-filter":
      return { code: "refused" };
    case "tool-calls":
      return { code: "unknown_tool" };
    case "error":
      return { code: "provider_error" };
    case "other":
    case "unknown":
      // The clients make up a finish part, without a reason, for a stream that just ends.
      if (raw === undefined || GIVEN_UP.includes(raw)) return truncated;
  }
  return hasText ? undefined : { code: "empty_answer" };
}

export function usageOf({ usage }: FinishPart): Usage | undefined {
  const { inputTokens: input, outputTokens: output } = usage;
  const counts =
    typeof input === "object" && typeof output === "object"
      ? {
          inputTokens: input.total,
          cachedInputTokens: input.cacheRead,
          outputTokens: output.total,
          reasoningTokens: output.reasoning,
        }
      : (usage as Usage);
  const names = ["inputTokens", "cachedInputTokens", "outputTokens", "reasoningTokens"] as const;
  const reported = names.filter((name) => Number.isFinite(counts[name]));
  return reported.length > 0 ? Object.fromEntries(reported.map((name) => [name, counts[name]])) : undefined;
}
