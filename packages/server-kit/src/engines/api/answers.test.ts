import type { LanguageModelV2 } from "@ai-sdk/provider";
import { describe, expect, test } from "vitest";
import { apiEngine } from "./api-engine.js";
import { frame, modelServer, stream, type Reply } from "./test/model-server.js";
import { anthropic, chat, protocols, responses, saying } from "./test/protocols.js";
import { said, talkTo, talkWith } from "./test/talk.js";

describe.each(protocols)("with the $provider client", (protocol) => {
  const partial = [...protocol.start, protocol.text("Half of")];

  test("stores the answer and its usage", async () => {
    const { ask, logged, clock } = await talkTo(protocol, [stream(saying(protocol, " Hel", "lo\n"))]);
    const turn = await ask("Hi");
    expect(turn).toMatchObject({ status: "complete", usage: { inputTokens: 11, outputTokens: 7 } });
    expect(said(turn)).toEqual([["assistant", " Hello\n"]]);
    expect(logged).toEqual([]);
    expect(clock.watches.size).toBe(0);
  });

  test.each([
    ["is cut by the token limit", "output_limit", protocol.end("length")],
    ["is refused part way", "refused", protocol.end("refusal")],
    ["ends with no finish event", "stream_truncated", []],
  ])("fails and keeps the text of an answer that %s", async (_, code, end) => {
    const { ask, requests } = await talkTo(protocol, [stream([...partial, ...end])]);
    const turn = await ask("Hi");
    expect(turn).toMatchObject({ status: "failed", error: { code } });
    expect(said(turn)).toEqual([["assistant", "Half of"]]);
    expect(requests).toHaveLength(1);
  });

  test("fails and keeps the text when the connection breaks", async () => {
    const broken: Reply = (response) => stream([...partial, talk.heard("Half")], "reset")(response);
    const talk = await talkTo(protocol, [broken]);
    const turn = await talk.ask("Hi");
    expect(turn.error?.code).toBe("stream_truncated");
    expect(said(turn)).toEqual([["assistant", "Half of"]]);
  });

  test("says so when the model answers with nothing", async () => {
    const { ask } = await talkTo(protocol, [stream(saying(protocol, "\n"))]);
    const turn = await ask("Hi");
    expect(turn.error?.code).toBe("empty_answer");
    expect(said(turn)).toEqual([]);
  });
});

test("keeps reasoning apart from the answer, from its own field or from think tags", async () => {
  const field = { choices: [{ delta: { reasoning_content: "Hmm." } }] };
  const { ask } = await talkTo(chat, [
    stream([field, ...saying(chat, "Yes.")]),
    stream(saying(chat, "<thi", "nk>\nHmm.</", "think>\n\nYes.")),
  ]);
  const expected = [
    ["thinking", "Hmm."],
    ["assistant", "Yes."],
  ];
  expect(said(await ask("One"))).toEqual(expected);
  expect(said(await ask("Two"))).toEqual(expected);
});

test("never emits half of a character", async () => {
  const byteByByte: Reply = async (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const byte of Buffer.from(saying(chat, "é\ud83d", "\ude00", "界").map(frame).join(""))) {
      await new Promise((sent) => response.write(Uint8Array.of(byte), sent));
    }
    response.end();
  };
  const { ask, events } = await talkTo(chat, [byteByByte]);
  await ask("Hi");
  expect(events.flatMap((event) => (event.type === "text" ? [event.text] : []))).toEqual(["é", "😀", "界"]);
});

test("gives the answer its sources", async () => {
  const source = { url: "https://example.com/tides", title: "Tides" };
  const cited = {
    type: "response.output_text.annotation.added",
    annotation: { type: "url_citation", start_index: 0, end_index: 4, ...source },
  };
  const events = [...responses.start, responses.text("Noon"), cited, ...responses.end()];
  const { ask } = await talkTo(responses, [stream(events)]);
  expect((await ask("High tide?")).messages[1]).toMatchObject({ text: "Noon", sources: [source] });
});

test("separates the parts of a reasoning summary, and commentary from the answer", async () => {
  const added = (item: object): object => ({ type: "response.output_item.added", output_index: 0, item });
  const summary = (index: number, delta: string): object[] => {
    const part = { item_id: "rs_1", output_index: 0, summary_index: index };
    return [
      { type: "response.reasoning_summary_part.added", ...part },
      { type: "response.reasoning_summary_text.delta", ...part, delta },
      { type: "response.reasoning_summary_part.done", ...part },
    ];
  };
  const { ask } = await talkTo(responses, [
    stream([
      added({ type: "reasoning", id: "rs_1" }),
      ...summary(0, "**Plan**"),
      ...summary(1, "**Check**"),
      added({ type: "message", id: "msg_1", phase: "commentary" }),
      responses.text("Looking."),
      ...saying(responses, "Found."),
    ]),
  ]);
  expect(said(await ask("Hi"))).toEqual([
    ["thinking", "**Plan**\n\n**Check**"],
    ["commentary", "Looking."],
    ["assistant", "Found."],
  ]);
});

test("asks for the model before each request, with the context and configuration", async () => {
  const { url, requests } = await modelServer(stream(saying(chat, "Yes.")));
  let count = 0;
  const engine = apiEngine({
    model: async ({ context, configuration }) =>
      chat.model(url, `${context.actor}-${configuration.systemPrompt}-${++count}`),
  });
  const { ask } = await talkWith(engine, "brief");
  await ask("One");
  await ask("Two");
  expect(requests.map(({ body }) => body.model)).toEqual(["ada-brief-1", "ada-brief-2"]);
});

test.each([
  [{ name: "house-model" }, 16_384],
  [{ name: "claude-sonnet-4-5" }, 64_000],
  [{ name: "claude-not-out-yet" }, 128_000],
  [{ name: "house-model", maxOutputTokens: 500 }, 500],
])("gives an Anthropic model room to answer: %o", async (options, limit) => {
  const { ask, requests } = await talkTo(anthropic, [stream(saying(anthropic, "Yes."))], options);
  await ask("Hi");
  expect(requests[0]?.body.max_tokens).toBe(limit);
});

test("passes providerOptions on", async () => {
  const providerOptions = { openai: { reasoningSummary: "auto" } };
  const { ask, requests } = await talkTo(responses, [stream(saying(responses, "Yes."))], { providerOptions });
  await ask("Hi");
  expect(requests[0]?.body.reasoning).toMatchObject({ summary: "auto" });
});

test("takes a model written for the AI SDK's previous specification", async () => {
  const usage = { inputTokens: 3, outputTokens: 1 };
  const parts = new ReadableStream({
    start(controller) {
      controller.enqueue({ type: "text-delta", id: "0", delta: "Yes" });
      controller.enqueue({ type: "finish", finishReason: "length", usage });
    },
  });
  const model = {
    specificationVersion: "v2",
    provider: "old",
    modelId: "one",
    doStream: () => ({ stream: parts }),
  };
  const { ask } = await talkWith(apiEngine({ model: model as unknown as LanguageModelV2 }));
  expect(await ask("Hi")).toMatchObject({ error: { code: "output_limit" }, usage });
});

test("refuses options that cannot work, naming the mend", () => {
  expect(() => apiEngine({ model: "openai/gpt-5" as never })).toThrow(/needs an AI SDK language model/);
  const model = chat.model("http://127.0.0.1");
  expect(() => apiEngine({ model, maxRetries: -1 })).toThrow(/maxRetries must be a whole number/);
});
