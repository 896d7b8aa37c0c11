// What both protocols share: the request, and every way in which a response can go wrong.
import { describe, expect, it, vi } from "vitest";
import { agUiBackend, aiSdkBackend } from "./index.js";
import { text } from "./test/ag-ui.js";
import { said } from "./test/ai-sdk.js";
import { framed, readerOf, SSE, startRoute, until } from "./test/route.js";

const DELTAS = ["Grüße ", "aus 東京", " 🌧"];
const ids = { threadId: "t", runId: "r" };

describe.each([
  {
    create: aiSdkBackend,
    events: [{ type: "start" }, ...said("text", DELTAS), { type: "finish", finishReason: "stop" }],
  },
  {
    create: agUiBackend,
    events: [{ type: "RUN_STARTED", ...ids }, ...text("m", DELTAS), { type: "RUN_FINISHED", ...ids }],
  },
])("$create.name", ({ create, events }) => {
  const whole = framed(...events);
  const half = framed(...events.slice(0, 3));
  const keptHalf = [{}, { text: DELTAS[0], status: "incomplete" }];

  /** With no socket, so that the pieces arrive as they were cut. */
  function answeredWith(pieces: Uint8Array[]) {
    const request = async () => new Response(ReadableStream.from(pieces), { headers: SSE });
    return readerOf(create({ url: "/chat", request })).ask("Hi");
  }

  it("fails the turn, and keeps every whole delta, wherever the stream is cut", async () => {
    const bytes = Buffer.from(whole);
    for (let length = 0; length < bytes.length; length++) {
      const turn = await answeredWith([bytes.subarray(0, length)]);
      const wholeEvents = bytes.toString("utf8", 0, length).split("\n\n").length - 1;
      expect(turn).toMatchObject({ status: "failed", error: { code: "stream_truncated" } });
      expect(turn.messages[1]?.text ?? "").toBe(DELTAS.slice(0, Math.max(0, wholeEvents - 2)).join(""));
    }
  });

  it("reads a byte at a time, with a byte order mark, CRLF, comments and unknown events", async () => {
    const stream = `\ufeff${half}: alive\n\nid: 1\n${framed({ type: "newer" }, ...events.slice(3))}`;
    const bytes = Buffer.from(stream.replaceAll("\n", "\r\n"));
    const turn = await answeredWith([...bytes].map((byte) => Uint8Array.of(byte)));
    expect(turn).toMatchObject({ status: "complete", messages: [{}, { text: DELTAS.join("") }] });
  });

  it("fails the turn, and keeps its text, when the connection breaks", async () => {
    const route = await startRoute((_, response) => response.writeHead(200, SSE).write(half));
    const reader = readerOf(create({ url: route.url }));
    await reader.send({ text: "Hi" });
    await reader.shows(DELTAS[0]!);
    route.responses[0]!.destroy();
    expect(await reader.settled()).toMatchObject({ error: { code: "stream_truncated" }, messages: keptHalf });
  });

  it.each(["{not json", "[1]", "null", '{"type":7}'])(
    "fails the turn at %s, and closes the connection",
    async (bad) => {
      const route = await startRoute((_, response) => response.writeHead(200, SSE).write(half + framed(bad)));
      const turn = await readerOf(create({ url: route.url })).ask("Hi");
      expect(turn).toMatchObject({
        status: "failed",
        error: { code: "stream_malformed" },
        messages: keptHalf,
      });
      await until(() => expect(route.responses[0]!.destroyed).toBe(true));
    },
  );

  it("refuses an event that never ends", async () => {
    const megabyte = Buffer.alloc(1_000_000, "x");
    const turn = await answeredWith([Buffer.from(`${half}data: `), ...Array(33).fill(megabyte)]);
    expect(turn).toMatchObject({ error: { code: "stream_malformed" }, messages: keptHalf });
  });

  it.each([
    [401, '{"error":"Sign in."}', "unauthenticated", "Sign in."],
    [429, '{"error":{"message":"Slow down."}}', "rate_limited", "Slow down."],
    [422, '{"detail":[{"loc":["body","user"],"msg":"Field required"}]}', "backend_error", "body.user: Field"],
    [502, "<html>Bad gateway</html>", "backend_error", "status 502. Try again."],
    [404, "<pre>Cannot POST /chat</pre>", "backend_error", "status 404. Check that http"],
    [405, "", "backend_error", "takes a POST."],
    [200, "<html>The home page</html>", "unexpected_response", "Check the url"],
    [200, "An answer as plain text", "unexpected_response", "that its route streams events"],
  ])("says what a %i with %s means, and can try again", async (status, body, code, words) => {
    const route = await startRoute((_, response, count) =>
      count === 0 ? response.writeHead(status).end(body) : response.writeHead(200, SSE).end(whole),
    );
    const reader = readerOf(create({ url: route.url }));
    const failed = await reader.ask("Hi");
    expect(failed.error).toMatchObject({ code, detail: expect.stringContaining(words) });

    await reader.regenerate(failed.turnId);
    expect((await reader.settled()).status).toBe("complete");
    expect(route.bodies[1].messages).toEqual(route.bodies[0].messages);
  });

  it("says when the route cannot be reached", async () => {
    const route = await startRoute((_, response) => response.destroy());
    expect((await readerOf(create({ url: route.url })).ask("Hi")).error?.code).toBe("network_error");
  });

  it("uses the application's headers, body and fetch for each request", async () => {
    const route = await startRoute((_, response) => response.writeHead(200, SSE).end(whole));
    const tokens = ["one", "two"];
    const request = vi.fn(fetch);
    const backend = create({
      url: new URL(route.url),
      headers: async () => ({ authorization: tokens.shift()! }),
      body: ({ messages }, { conversationId }) => ({ conversationId, count: (messages as []).length }),
      request,
    });
    const reader = readerOf(backend, { conversationId: "order-17" });
    await reader.ask("One");
    await reader.ask("Two");
    expect(route.headers.map(({ authorization }) => authorization)).toEqual(["one", "two"]);
    expect(route.bodies).toEqual([1, 3].map((count) => ({ conversationId: "order-17", count })));
    expect(request).toHaveBeenCalledTimes(2);
  });

  it("gives each visitor's default conversation a thread of its own", async () => {
    const route = await startRoute((_, response) => response.writeHead(200, SSE).end(whole));
    for (const visitor of ["Ada", "Bob"]) await readerOf(create({ url: route.url })).ask(visitor);
    expect(new Set(route.bodies.map(({ id, threadId }) => id ?? threadId)).size).toBe(2);
  });

  it("names what is wrong with its options", () => {
    expect(() => create({ api: "/chat" } as never)).toThrow(`${create.name} needs { url }`);
    expect(() => create({ url: "/chat", attachments: true as never })).toThrow("attachments must be like");
  });
});
