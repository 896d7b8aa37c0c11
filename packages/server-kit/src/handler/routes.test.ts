import express from "express";
import * as v from "valibot";
import { describe, expect, it } from "vitest";
import { textsOf } from "../test/fixtures.js";
import { as, startSite } from "../test/site.js";

const SEND = "POST /conversations/chat/messages";
const hello = { messageId: "m1", text: "Hello" };

describe("the routes", () => {
  it("take a message with 202, answer the same again, and refuse other content with 409", async () => {
    const { ask } = await startSite();
    const first = await ask(SEND, hello);
    expect(first).toMatchObject({ status: 202, body: { messageId: "m1", status: "accepted" } });
    expect((await ask(SEND, hello)).body).toEqual(first.body);
    expect((await ask(SEND, { ...hello, text: "Bye" })).status).toBe(409);
    expect(textsOf((await ask("GET /conversations/chat?limit=5")).body)).toEqual(["Hello"]);
    expect((await ask("GET /conversations")).body.conversations).toMatchObject([
      { id: "chat", title: "Hello" },
    ]);
  });

  it("take commands that have no body and no content type", async () => {
    const { ask } = await startSite();
    await ask(SEND, hello);
    expect((await ask(`${SEND}/m1/inspect`)).body.status).toBe("accepted");
    expect((await ask("POST /conversations/chat/cancel")).status).toBe(200);
    expect((await ask("DELETE /conversations/chat?generation=0")).body).toEqual({ generation: 1 });
    expect((await ask(SEND, { ...hello, generation: 0 })).status).toBe(410);
  });

  it("take ids with any printable character", async () => {
    const { ask } = await startSite();
    const path = `/conversations/${encodeURIComponent("a/b?c%ü 😀")}`;
    await ask(`POST ${path}/messages`, hello);
    expect((await ask(`GET ${path}`)).body).toMatchObject({ id: "a/b?c%ü 😀", title: "Hello" });
  });

  it.each([
    ["JSON that is cut short", SEND, '{"messageId":', 400, "not a valid JSON object"],
    ["a list", SEND, [], 400, "not a valid JSON object"],
    ["bytes that are not UTF-8", SEND, new Uint8Array([0x7b, 0xff, 0x7d]), 400, "UTF-8"],
    ["no id", SEND, { text: "Hi" }, 400, '"messageId" is missing'],
    ["blank text", SEND, { ...hello, text: " \n" }, 400, '"text" must not be blank'],
    ["an unknown field", SEND, { ...hello, role: "system" }, 400, '"role" is not a known field'],
    ["text past the limit", SEND, { ...hello, text: "x".repeat(250_001) }, 400, "at most 250000"],
    [
      "deep data",
      SEND,
      `{"messageId":"m","text":"x","data":${'{"a":'.repeat(9000)}1${"}".repeat(9001)}`,
      400,
      "32 levels",
    ],
    ["a body over 1 MB", SEND, { ...hello, text: "x".repeat(3_000_000) }, 413, "over 1 MB"],
    ["a bad page size", "GET /conversations/chat?limit=x", undefined, 400, '"limit" must be'],
    ["a broken path", "GET /conversations/%E0%A4", undefined, 400, "percent-encoding"],
    ["an unknown turn", "GET /conversations/chat?beforeTurnId=x", undefined, 404, "no such turn"],
    ["an unknown route", "GET /nothing", undefined, 404, "no such route"],
    ["a wrong method", "PUT /bootstrap", undefined, 405, "takes GET"],
    ["a socket's route", "GET /events", undefined, 426, "attach(server)"],
  ])(
    "refuse %s with a problem that names the cause, and change nothing",
    async (_, route, body, status, cause) => {
      const { ask, storage } = await startSite();
      const answer = await ask(route, body);
      expect(answer).toMatchObject({ status, body: { status, detail: expect.stringContaining(cause) } });
      expect(answer.headers.get("content-type")).toBe("application/problem+json");
      expect(await storage.scopes({ limit: 1 })).toEqual([]);
    },
  );

  it("refuse a body over 1 MB that declares no length, without reading to its end", async () => {
    const { endpoint } = await startSite();
    const abort = new AbortController();
    const body = new ReadableStream({ start: (controller) => controller.enqueue(new Uint8Array(1_100_000)) });
    const init = { method: "POST", headers: as("ada"), body, duplex: "half", signal: abort.signal };
    expect((await fetch(`${endpoint}/conversations/chat/messages`, init)).status).toBe(413);
    abort.abort();
  });

  it("work behind the application's own body parser", async () => {
    const { ask } = await startSite({ middleware: [express.json()] });
    expect((await ask(SEND, hello)).status).toBe(202);
    expect((await ask("POST /conversations/chat/cancel", "")).status).toBe(200);
  });

  it("log a hook's error, and show nothing of it", async () => {
    const { ask, logged } = await startSite({ authenticate: () => Promise.reject(new Error("PRIVATE")) });
    const answer = await ask(SEND, hello);
    expect(answer).toMatchObject({ status: 500, body: { code: "internal_error" } });
    expect(JSON.stringify(answer.body)).not.toContain("PRIVATE");
    expect(logged).toMatchObject([{ message: "PRIVATE" }]);
  });
});

describe("a message's data", () => {
  const withData = { ...hello, data: { page: "/cart", extra: 1 } };

  it("is dropped where the server declares no schema", async () => {
    const { ask, engine } = await startSite();
    await ask(SEND, withData);
    expect((await engine.next()).request.history[0].messages[0]).not.toHaveProperty("data");
  });

  it("reaches the engine as the declared schema gives it, or is refused by its field", async () => {
    const { ask, engine } = await startSite({ data: v.object({ page: v.string() }) });
    expect((await ask(SEND, { ...hello, data: { page: 1 } })).body.detail).toContain('"data.page"');
    await ask(SEND, withData);
    expect((await engine.next()).request.history[0].messages[0].data).toEqual({ page: "/cart" });
  });
});
