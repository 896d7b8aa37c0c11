import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { apiEngine } from "./api-engine.js";
import { httpError, stream, type Reply } from "./test/model-server.js";
import { anthropic, apiKey, chat, gemini, protocols, responses, saying } from "./test/protocols.js";
import { said, talkTo, talkWith, until } from "./test/talk.js";

const slowDown = { type: "rate_limit_error", message: "Slow down." };
const overloaded = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
const serverError = {
  type: "error",
  sequence_number: 2,
  error: { type: "server_error", code: "server_error", message: "Oops" },
};

describe("retries", () => {
  test.each(protocols)("wait as long as $provider asks, and show as a phase", async (protocol) => {
    const replies = [httpError(429, slowDown, { "retry-after": "7" }), stream(saying(protocol, "Yes."))];
    const { ask, clock, events } = await talkTo(protocol, replies);
    expect(said(await ask("Hi"))).toEqual([["assistant", "Yes."]]);
    expect(clock.waits).toEqual([7000]);
    const steps = events.map((event) => (event.type === "phase" ? event.phase : event.type));
    expect(steps).toEqual(["retrying", "working", "text", "finish"]);
  });

  test.each([
    ["a date", httpError(503, slowDown, { "retry-after": "Tue, 01 Jan 2030 00:00:09 GMT" }), 9000],
    ["milliseconds", httpError(429, slowDown, { "retry-after-ms": "250", "retry-after": "1" }), 250],
    ["Gemini's body", httpError(429, { ...slowDown, details: [{ retryDelay: "12.5s" }] }), 12_500],
  ])("read the delay from %s", async (_, refusal, wait) => {
    const { ask, clock } = await talkTo(gemini, [refusal, stream(saying(gemini, "Yes."))]);
    await ask("Hi");
    expect(clock.waits).toEqual([wait]);
  });

  test.each([
    ["an overload as the first event", anthropic, stream([overloaded])],
    ["an overload after the stream's start", anthropic, stream([...anthropic.start, overloaded])],
    ["a server error in a Responses stream", responses, stream([...responses.start, serverError])],
    ["an error in a Chat Completions stream", chat, stream([{ error: { code: 502, message: "Upstream" } }])],
    ["a stream that ends before any output", chat, stream(chat.start)],
    ["a dropped connection", chat, ((response) => void response.destroy()) satisfies Reply],
  ])("cover %s", async (_, protocol, failure) => {
    const { ask } = await talkTo(protocol, [failure, stream(saying(protocol, "Yes."))]);
    const turn = await ask("Hi");
    expect(turn.status).toBe("complete");
    expect(said(turn)).toEqual([["assistant", "Yes."]]);
  });

  test("back off, and end after three", async () => {
    const { ask, clock, requests } = await talkTo(anthropic, [httpError(529, overloaded.error)]);
    expect((await ask("Hi")).error?.code).toBe("provider_busy");
    expect(requests).toHaveLength(4);
    expect(clock.waits.map((ms) => Math.ceil(Math.log2(ms / 1000)) + 1)).toEqual([1, 2, 3]);
  });

  test("leave a wait of over a minute to the person", async () => {
    const { ask, requests } = await talkTo(chat, [httpError(429, slowDown, { "retry-after": "600" })]);
    expect((await ask("Hi")).error).toMatchObject({ code: "provider_busy", retryAfter: 600 });
    expect(requests).toHaveLength(1);
  });

  test("never follow output", async () => {
    const { ask, requests } = await talkTo(anthropic, [
      stream([...anthropic.start, anthropic.text("Half"), overloaded]),
    ]);
    const turn = await ask("Hi");
    expect(turn.error?.code).toBe("provider_busy");
    expect(said(turn)).toEqual([["assistant", "Half"]]);
    expect(requests).toHaveLength(1);
  });

  test("end when Stop is pressed during the wait", async () => {
    const talk = await talkTo(chat, [httpError(429, slowDown, { "retry-after": "30" })]);
    const timers = new Set<number>();
    talk.clock.after = (ms) => (timers.add(ms), () => void timers.delete(ms));
    const turn = talk.ask("Hi");
    await until(() => timers.has(30_000));
    await talk.conversation.cancel();
    expect((await turn).status).toBe("cancelled");
    expect(timers.size).toBe(0);
    expect(talk.requests).toHaveLength(1);
  });

  test.each([
    ["provider_auth", 401, { message: "No." }],
    ["provider_auth", 400, { message: "API key not valid. Please pass a valid API key." }],
    ["provider_quota", 429, { type: "insufficient_quota", message: "No." }],
    ["provider_quota", 429, { ...slowDown, details: { error_code: "enforced_spend_limit_reached" } }],
    [
      "provider_quota",
      429,
      { ...slowDown, details: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }] },
    ],
    ["context_too_long", 429, { code: "rate_limit_exceeded", message: "Request too large for gpt-5" }],
    ["model_not_found", 404, { message: "No." }],
    ["refused", 400, { code: "content_filter", message: "No." }],
    ["provider_error", 400, { message: "No." }],
    ["context_too_long", 400, { code: "context_length_exceeded", message: "No." }],
    ["context_too_long", 400, { message: "prompt is too long: 250000 tokens > 200000 maximum" }],
    ["context_too_long", 400, { message: "The input token count (9) exceeds the maximum number of tokens" }],
    ["context_too_long", 400, { message: "the request exceeds the available context size" }],
  ])("are not spent on %s (%i %o)", async (code, status, error) => {
    const { ask, requests } = await talkTo(chat, [httpError(status, error)]);
    expect((await ask("Hi")).error?.code).toBe(code);
    expect(requests).toHaveLength(1);
  });
});

describe("silence", () => {
  test.each(protocols)("from $provider fails the turn, keeps its text and hangs up", async (protocol) => {
    const talk = await talkTo(protocol, [stream([...protocol.start, protocol.text("Half")], "hang")]);
    const asked = talk.ask("Hi");
    await talk.heard("Half");
    talk.clock.stall();
    const turn = await asked;
    expect(turn.error?.code).toBe("stream_stalled");
    expect(said(turn)).toEqual([["assistant", "Half"]]);
    await until(() => talk.requests[0]?.closed);
  });

  test("is counted from the last event, not from the request", async () => {
    const slow: Reply = (response) => {
      const first = talk.heard("One").then(() => talk.clock.pass(100_000));
      const second = talk.heard("Two").then(() => talk.clock.stall(100_000));
      return stream([chat.text("One"), first, chat.text("Two"), second, ...chat.end()])(response);
    };
    const talk = await talkTo(chat, [slow]);
    expect((await talk.ask("Hi")).status).toBe("complete");
  });

  test("ends a model that never starts and ignores its signal", async () => {
    const model = Object.assign(chat.model("http://127.0.0.1"), {
      doStream: () => new Promise<never>(() => {}),
    });
    const { ask, clock } = await talkWith(apiEngine({ model }));
    const turn = ask("Hi");
    await until(() => clock.watches.size > 0);
    clock.stall();
    expect((await turn).error?.code).toBe("stream_stalled");
  });
});

describe("a provider's error", () => {
  test.each(protocols)("from $provider is logged without secrets, and not shown", async (protocol) => {
    const message = `Region eu-9 is closed to ${apiKey} and sk-proj-abcd1234. Input: 'my diagnosis is private', 'Ada'`;
    const refusal = httpError(
      400,
      { code: 400, status: "BAD", type: "bad", message },
      { "set-cookie": "crumb=1" },
    );
    const { ask, logged } = await talkTo(protocol, [refusal], { systemPrompt: "Ada" });
    const { error } = await ask("Doctor, my diagnosis is private.");
    expect(error?.detail).not.toContain("eu-9");
    expect(logged).toMatchObject([
      {
        level: "error",
        conversationId: "talk",
        message: expect.stringContaining("eu-9"),
        error: { status: 400 },
      },
    ]);
    expect(inspect(logged, { depth: null })).not.toMatch(/made-up|abcd1234|diagnosis|Doctor|Ada|crumb/);
  });

  test("about an unreadable event is logged without the event", async () => {
    const { ask, logged } = await talkTo(chat, [stream(['{"choices": "the context length of a secret'])]);
    expect((await ask("Hi")).error?.code).toBe("provider_error");
    expect(logged[0]?.message).toContain("could not be read");
    expect(inspect(logged, { depth: null })).not.toContain("secret");
  });
});
