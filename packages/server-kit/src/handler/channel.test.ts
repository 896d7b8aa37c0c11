import { once } from "node:events";
import { describe, expect, it } from "vitest";
import { applyEvent } from "../../../transport/src/index.js";
import { createAssistantServer } from "../server.js";
import { manualClock, textsOf } from "../test/fixtures.js";
import { byBearer, startSite, until } from "../test/site.js";

const hello = { messageId: "m1", text: "Hello" };
const shown = (events, from = events[0].snapshot) => events.reduce(applyEvent, from);

describe("a socket", () => {
  it("resumes from a cursor with no text repeated and none missing", async () => {
    const { openSocket, open, engine } = await startSite();
    const first = await openSocket();
    first.subscribe();
    await first.confirmed();
    await (await open()).send(hello);
    const run = (await engine.next()).say("One");
    await until(() => expect(textsOf(shown(first.events()))).toEqual(["Hello", "One"]));
    first.socket.terminate();
    const seen = shown(first.events());
    run.say(" two");
    const second = await openSocket();
    second.subscribe({ cursor: seen.cursor });
    await until(() => expect(textsOf(shown(second.events(), seen))).toEqual(["Hello", "One two"]));
    expect(second.events().map(({ type }) => type)).toEqual(["delta"]);
  });

  it("carries the latest cursor in each heartbeat, and stays subscribed past the minute", async () => {
    const clock = manualClock();
    const { openSocket, open } = await startSite({ runtimeOptions: { clock } });
    const socket = await openSocket();
    socket.subscribe();
    await socket.confirmed();
    clock.advance(60_000);
    const conversation = await open();
    await conversation.send(hello);
    const { cursor } = await conversation.read();
    await until(() => expect(socket.events().at(-1).cursor).toBe(cursor));
    clock.advance(20_000);
    await until(() =>
      expect(socket.frames.at(-1)).toEqual({ type: "heartbeat", cursors: [{ id: "1", cursor }] }),
    );
  });

  it("refuses the 101st subscription, and takes one again after an unsubscribe", async () => {
    const socket = await (await startSite()).openSocket();
    for (let id = 0; id <= 100; id++) socket.subscribe({ id: `${id}` });
    expect((await socket.closed()).code).toBe("too_many_subscriptions");
    socket.send({ type: "unsubscribe", id: "0" });
    socket.subscribe({ id: "next" });
    await until(() =>
      expect(socket.frames.some(({ id, type }) => id === "next" && type === "event")).toBe(true),
    );
  });

  it("is told what is wrong with a bad frame, and closed", async () => {
    const socket = await (await startSite()).openSocket();
    const ended = once(socket.socket, "close");
    socket.send({ type: "subscribe", conversationId: "chat" });
    expect((await socket.closed()).detail).toContain('"id" is missing');
    await ended;
  });

  it("ends when the runtime closes, so that the server can stop", async () => {
    const { openSocket, runtime } = await startSite();
    const socket = await openSocket();
    socket.subscribe();
    await socket.confirmed();
    await Promise.all([once(socket.socket, "close"), runtime.close()]);
    expect((await socket.closed()).code).toBe("shutting_down");
  });

  it("needs a path for each assistant where one server has two", async () => {
    const { server, runtime } = await startSite();
    expect(() => createAssistantServer({ runtime, authenticate: byBearer }).attach(server)).toThrow(
      "{ path }",
    );
  });
});

describe("a reader that has stopped reading", () => {
  /** Has ever more sent, until the server lets go. Resolves to the most that waited in its memory. */
  async function flood({ open, engine }, connection) {
    const conversation = await open();
    engine.onRun = (run) => run.say("x".repeat(200_000)).finish();
    let most = 0;
    for (let n = 0; !connection.destroyed; n++) {
      expect(n).toBeLessThan(200);
      await conversation.wait(await conversation.send({ messageId: `m${n}`, text: "More" }));
      await conversation.delete();
      await new Promise((resolve) => setImmediate(resolve));
      most = Math.max(most, connection.writableLength);
    }
    return most;
  }

  it("is dropped from a socket", async () => {
    const site = await startSite();
    const reader = await site.openSocket();
    reader.subscribe();
    await reader.confirmed();
    reader.socket.pause();
    expect(await flood(site, site.upgrades[0].socket)).toBeLessThan(2_500_000);
  });

  it("is dropped from a stream", async () => {
    const site = await startSite();
    const [[request], { response }] = await Promise.all([once(site.server, "request"), site.openStream()]);
    expect(await flood(site, request.socket)).toBeLessThan(2_500_000);
    expect(response.headers.get("x-accel-buffering")).toBe("no");
  });
});
