import { describe, expect, test } from "vitest";
import { defineTool } from "../../tools/define-tool.js";
import { apiEngine } from "./api-engine.js";
import { beginCalling, calling, NARRATION, traceOf } from "./test/calls.js";
import { httpError, modelServer, stream } from "./test/model-server.js";
import { anthropic, chat, gemini, protocols, responses, saying } from "./test/protocols.js";
import { shop, statesOf } from "./test/shop.js";
import { linesOf, stepsOf, strictly } from "./test/strict.js";
import { said, talkTo, talkWith } from "./test/talk.js";

const order = (id: unknown) => ({ name: "order", input: { id } });
const returning = (result: unknown) =>
  defineTool({ description: "Reads.", input: { type: "object" }, handler: () => result });
const { tools } = shop();
const FORBIDS_CALLS = /"(tool_choice|type|mode)":"none"/i;

describe.each(protocols)("with the $provider client", (protocol) => {
  const done = strictly(protocol, saying(protocol, "Done."));
  const calls = (...given) => strictly(protocol, calling(protocol, ...given));

  test("runs parallel calls and further rounds, and keeps the narration out of the answer", async () => {
    const { tools, ran } = shop();
    const replies = [calls(order(1), order(2)), calls(order(3)), done];
    const { ask, requests, logged, events } = await talkTo(protocol, replies, { runtime: { tools } });
    const turn = await ask("Where?");
    expect(logged).toEqual([]);
    expect(turn).toMatchObject({ status: "complete", usage: { inputTokens: 33, outputTokens: 21 } });
    expect(ran).toEqual(["order 1", "order 2", "order 3"]);
    expect(
      said(turn)
        .map(([role]) => role)
        .join(" "),
    ).toBe("thinking commentary tool tool thinking commentary tool assistant");
    expect(events.find(({ type }) => type.startsWith("call"))).toMatchObject({
      type: "call-delta",
      name: "order",
    });
    expect(JSON.stringify(requests[0]?.body.tools)).toMatch(/"The refund tool.".*"required":\["id"\]/);
    await ask("Thanks");
    expect(linesOf(protocol, requests[3])).toEqual([
      "user: Where?",
      `assistant: ${NARRATION}`,
      'call: order {"id":1}',
      'call: order {"id":2}',
      'result: {"shipped":1}',
      'result: {"shipped":2}',
      `assistant: ${NARRATION}`,
      'call: order {"id":3}',
      'result: {"shipped":3}',
      "assistant: Done.",
      "user: Thanks",
    ]);
  });

  test("gives the reasoning behind a call back to its model, and shows no reader a signature", async () => {
    const { ask, requests } = await talkTo(protocol, [calls(order(1)), done], { runtime: { tools } });
    const turn = await ask("Where?");
    expect(JSON.stringify(requests[1]?.body)).toContain(traceOf(protocol));
    expect(JSON.stringify(turn)).not.toContain("seal");
  });

  test("goes on without that reasoning where the provider objects to it", async () => {
    const message = protocol === chat ? "property 'reasoning_content' is unsupported" : "Corrupted signature";
    const objection = httpError(400, {
      type: "invalid_request_error",
      code: 400,
      status: "INVALID",
      message,
    });
    const { tools, ran } = shop();
    const { ask, requests } = await talkTo(protocol, [calls(order(1)), objection, done], {
      runtime: { tools },
    });
    expect((await ask("Where?")).status).toBe("complete");
    expect(JSON.stringify(requests[2]?.body)).not.toMatch(/seal|Let me think/);
    expect(ran).toEqual(["order 1"]);
  });

  test.each([
    ["is cut by the token limit", "output_limit", protocol.end("length")],
    ["is refused", "refused", protocol.end("refusal")],
    ["ends with no finish event", "stream_truncated", []],
  ])("runs nothing from a response that %s", async (_, code, end) => {
    const { tools, ran } = shop();
    const unfinished = stream([...beginCalling(protocol, order(1)), ...end]);
    const { ask, requests } = await talkTo(protocol, [unfinished, done], { runtime: { tools } });
    const turn = await ask("Where?");
    expect([turn.error?.code, statesOf(turn), requests.length]).toEqual([code, ["cancelled"], 1]);
    expect((await ask("Well?")).status).toBe("complete");
    expect(JSON.stringify(requests[1]?.body)).not.toMatch(/seal|Let me think|abcdefgh/);
    expect(ran).toEqual([]);
  });

  test("remembers the calls of a turn that was then refused, and none of its words", async () => {
    const refused = stream([...protocol.start, protocol.text("Well"), ...protocol.end("refusal")]);
    const replies = [calls(order(17)), refused, refused, done];
    const { ask, requests } = await talkTo(protocol, replies, { runtime: { tools: shop().tools } });
    expect((await ask("Where?")).error?.code).toBe("refused");
    await ask("Again?");
    expect(linesOf(protocol, requests[2])).toContain('call: order {"id":17}');
    expect(JSON.stringify(requests[2]?.body)).not.toMatch(/Where|Well|shipped|One moment|Let me think/);
    // The arguments may be what the provider objects to.
    expect((await ask("Please?")).status).toBe("complete");
    expect(linesOf(protocol, requests[3])).toContain("call: order {}");
  });

  test("sends back bad arguments, an invented name and odd results in a valid form", async () => {
    const tools = { ...shop().tools, blank: returning(""), cut: returning({ "\ud83d": "\\ud83d \ud83d" }) };
    const odd = calls(order("\ud83d"), { name: "shop.find order" }, { name: "blank" }, { name: "cut" });
    const { ask, requests } = await talkTo(protocol, [odd, done], { runtime: { tools } });
    const turn = await ask("Where?");
    expect([turn.status, statesOf(turn)]).toEqual(["complete", ["failed", "failed", "complete", "complete"]]);
    const lines = linesOf(protocol, requests[1]);
    expect(lines).toContain("call: shop_find_order {}");
    expect(lines.at(-4)).toContain("arguments are invalid");
    expect(lines.at(-1)).toBe('result: {"\ufffd":"\\\\ud83d \ufffd"}');
  });

  test("forbids calls once the rounds are used up, and still declares the tools", async () => {
    const runtime = { tools, limits: { toolRounds: 1 } };
    const { ask, requests } = await talkTo(protocol, [calls(order(1)), done], { runtime });
    expect((await ask("Where?")).status).toBe("complete");
    expect(requests.map(({ body }) => FORBIDS_CALLS.test(JSON.stringify(body)))).toEqual([false, true]);
    expect(requests[1]?.body.tools).toEqual(requests[0]?.body.tools);
  });

  test("tells a model that calls when nothing is offered, and lets it answer", async () => {
    const { ask, requests } = await talkTo(protocol, [calls(order(1)), done]);
    const turn = await ask("Where?");
    expect([turn.status, statesOf(turn)]).toEqual(["complete", ["failed"]]);
    expect(requests[0]?.body.tools).toBeUndefined();
    expect(JSON.stringify(requests[1]?.body)).toMatch(FORBIDS_CALLS);
  });

  test.each(protocols.filter((other) => other !== protocol))(
    "hands its calls over to $provider",
    async (other) => {
      const first = await modelServer(
        stream(calling(protocol, { ...order(1), id: "functions.order:0" })),
        stream(saying(protocol, "Done.")),
      );
      const second = await modelServer(strictly(other, saying(other, "Welcome.")));
      let model = protocol.model(first.url);
      const { ask } = await talkWith(apiEngine({ model: () => model }), undefined, { tools });
      await ask("Where?");
      model = other.model(second.url);
      expect((await ask("Thanks")).status).toBe("complete");
      expect(linesOf(other, second.requests[0])).toContain('result: {"shipped":1}');
      expect(JSON.stringify(second.requests[0]?.body)).not.toMatch(/seal|Let me think/);
    },
  );
});

test("gives a model its own ids back, as long as they differ", async () => {
  const replies = [1, 2].map((id) => stream(calling(chat, order(id))));
  const { ask, requests } = await talkTo(chat, [...replies, stream(saying(chat, "Done."))], {
    runtime: { tools },
  });
  await ask("Where?");
  const ids = stepsOf(chat, requests[2]?.body).flatMap(({ calls }) => calls.map(({ id }) => id));
  expect(ids).toEqual(["abcdefgh0", "call00002"]);
});

test("keeps optional arguments optional on the Responses API", async () => {
  const { ask, requests } = await talkTo(responses, [stream(saying(responses, "Hi."))], {
    runtime: { tools },
  });
  await ask("Hi");
  expect(requests[0]?.body).toHaveProperty("tools.0.strict", false);
});

test("gives Gemini its signature back through an OpenAI-compatible server", async () => {
  const extra_content = { google: { thought_signature: "seal" } };
  const call = { index: 0, id: "a", function: { name: "order", arguments: '{"id":1}' }, extra_content };
  const replies = [
    stream([{ choices: [{ delta: { tool_calls: [call] } }] }, ...chat.end()]),
    stream(saying(chat, "Done.")),
  ];
  const { ask, requests } = await talkTo(chat, replies, { runtime: { tools } });
  await ask("Where?");
  expect(requests[1]?.body).toHaveProperty("messages.1.tool_calls.0.extra_content", extra_content);
});

test("tries again when Gemini says that it garbled a call", async () => {
  const garbled = stream([{ candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL" }] }]);
  const { ask } = await talkTo(gemini, [garbled, stream(saying(gemini, "Done."))], { runtime: { tools } });
  expect((await ask("Where?")).status).toBe("complete");
});

test("reads arguments that were encoded twice, and refuses a bare text for several arguments", async () => {
  const { tools, ran } = shop();
  const events = calling(chat, { name: "order", input: '{"id":1}' }, { name: "order", input: "two" });
  const { ask } = await talkTo(chat, [stream(events), strictly(chat, saying(chat, "Done."))], {
    runtime: { tools },
  });
  const turn = await ask("Where?");
  expect([turn.status, statesOf(turn), ran]).toEqual(["complete", ["complete", "failed"], ["order 1"]]);
});

test("retries the request after a call, and not the call", async () => {
  const { tools, ran } = shop();
  const busy = httpError(529, { type: "overloaded_error", message: "Overloaded" });
  const replies = [stream(calling(anthropic, order(1))), busy, stream(saying(anthropic, "Done."))];
  const { ask } = await talkTo(anthropic, replies, { runtime: { tools } });
  expect([(await ask("Where?")).status, ran]).toEqual(["complete", ["order 1"]]);
});

test("shortens results that outgrew the context, and remembers that the call was made", async () => {
  const tooLong = httpError(400, { code: "context_length_exceeded", message: "No." });
  const replies = [stream(calling(chat, { name: "read" })), tooLong, strictly(chat, saying(chat, "Done."))];
  const { ask, requests } = await talkTo(chat, replies, {
    runtime: { tools: { read: returning("word ".repeat(9000)) } },
  });
  expect((await ask("Read it")).error).toEqual({
    code: "context_too_long",
    detail: expect.stringContaining("Ask for less"),
  });
  expect((await ask("Go on")).status).toBe("complete");
  const lines = linesOf(chat, requests[2]);
  expect(lines).toContain("call: read {}");
  expect(lines.join("").length).toBeLessThan(1000);
});

test("keeps a tool's result out of the log when the provider quotes it", async () => {
  const quoted = httpError(400, { message: "Cannot read: the door code is 4711-0815" });
  const runtime = { tools: { read: returning({ note: "the door code is 4711-0815" }) } };
  const { ask, logged } = await talkTo(chat, [stream(calling(chat, { name: "read" })), quoted], { runtime });
  await ask("Read it");
  expect(logged[0]?.message).toContain("Cannot read");
  expect(JSON.stringify(logged)).not.toContain("4711");
});

test("runs nothing from a stream that a client of AI SDK 7 reports as interrupted", async () => {
  const { tools, ran } = shop();
  const stream = new ReadableStream({
    start(controller) {
      controller.enqueue({ type: "tool-call", toolCallId: "a", toolName: "order", input: '{"id":1}' });
      controller.enqueue({ type: "finish", finishReason: { unified: "interrupted" }, usage: {} });
    },
  });
  const model = {
    specificationVersion: "v4" as const,
    provider: "new",
    modelId: "one",
    doStream: async () => ({ stream }),
  };
  const { ask } = await talkWith(apiEngine({ model }), undefined, { tools });
  expect([(await ask("Where?")).error?.code, ran]).toEqual(["stream_truncated", []]);
});
