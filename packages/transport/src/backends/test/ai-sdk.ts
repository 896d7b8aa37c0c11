// A route as the AI SDK's manual has it, in front of a scripted model.
import { convertToModelMessages, stepCountIs, streamText, tool, validateUIMessages } from "ai";
import { convertArrayToReadableStream, MockLanguageModelV3 } from "ai/test";
import type { ServerResponse } from "node:http";
import { z } from "zod";

export const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";

export const said = (kind: "text" | "reasoning", deltas: string[], more = {}) => [
  { type: `${kind}-start`, id: "0" },
  ...deltas.map((delta) => ({ type: `${kind}-delta`, id: "0", delta })),
  { type: `${kind}-end`, id: "0", ...more },
];

export const called = (toolName: string, input: object, toolCallId = "call") => [
  { type: "tool-input-start", id: toolCallId, toolName },
  { type: "tool-input-delta", id: toolCallId, delta: JSON.stringify(input) },
  { type: "tool-input-end", id: toolCallId },
  { type: "tool-call", toolCallId, toolName, input: JSON.stringify(input) },
];

export const finish = (unified = "stop") => ({
  type: "finish",
  finishReason: { unified, raw: unified },
  usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
});

export const saying = (text: string) => [...said("text", [text]), finish()];

/** Two steps, with every kind of part. */
export const everything = [
  [
    ...said("reasoning", ["Look ", "it up."], { providerMetadata: { anthropic: { signature: "signed" } } }),
    ...called("weather", { city: "Oslo" }),
    finish("tool-calls"),
  ],
  [
    { type: "source", sourceType: "url", id: "s1", url: "https://example.com/oslo", title: "Oslo today" },
    { type: "source", sourceType: "document", id: "s2", mediaType: "application/pdf", title: "Almanac" },
    ...said("text", ["It is **4°**", " in Oslo 🌧."]),
    { type: "file", mediaType: "image/png", data: PIXEL },
    finish(),
  ],
];

/** Each of `steps` is what the model streams for one call. */
export function chatRoute(steps: (object[] | ReadableStream)[]) {
  const left = [...steps];
  const refunds: number[] = [];
  const model = new MockLanguageModelV3({
    async doStream() {
      const step = left.shift()!;
      return { stream: Array.isArray(step) ? convertArrayToReadableStream(step as never[]) : step };
    },
  });
  const tools = {
    weather: tool({
      inputSchema: z.object({ city: z.string() }),
      async execute({ city }) {
        if (city === "Atlantis") throw new Error("No such city.");
        return { degrees: 4 };
      },
    }),
    refund: tool({
      inputSchema: z.object({ euros: z.number() }),
      needsApproval: true,
      execute: async ({ euros }) => refunds.push(euros) && "Refunded.",
    }),
    locate: tool({ inputSchema: z.object({}) }),
  };
  async function answer(body, response: ServerResponse) {
    const messages = await validateUIMessages({ messages: body.messages, tools });
    const result = streamText({
      model,
      tools,
      messages: await convertToModelMessages(messages),
      stopWhen: stepCountIs(5),
      onError() {},
    });
    result.pipeUIMessageStreamToResponse(response, {
      sendSources: true,
      originalMessages: messages,
      generateMessageId: () => `answer-${messages.length}`,
      messageMetadata: ({ part }) => (part.type === "finish" ? { model: "scripted" } : undefined),
      onError: (error) => (error as Error).message ?? String(error),
    });
  }
  return { answer, refunds, prompts: () => model.doStreamCalls.map(({ prompt }) => prompt) };
}
