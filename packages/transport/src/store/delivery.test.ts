import * as v from "valibot";
import { describe, expect, it } from "vitest";
import { textsOf } from "../../../server-kit/src/test/fixtures.js";
import { startSite, until } from "../../../server-kit/src/test/site.js";
import { connected, drop, interceptor, refuse, retain } from "../test/readers.js";

async function start(options = {}) {
  const site = await startSite({ data: v.object({ page: v.string() }) });
  const line = interceptor();
  const reader = retain(site, { request: line.request, ...options });
  await connected(reader);
  const stored = async () => textsOf(await (await site.open()).read());
  const cut = () => site.upgrades.at(-1).socket.destroy();
  return { site, line, reader, stored, cut };
}

function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, hold: (pass) => opened.then(pass) };
}

describe("an accepted message", () => {
  it("is shown exactly once at every moment, and is reported once", async () => {
    const receipts = [];
    const { reader } = await start({ onAccepted: (receipt) => receipts.push(receipt) });
    const copies = new Set();
    const count = () =>
      copies.add(reader.$deliveries.get().length + reader.$snapshot.get().conversationLog.length);
    for (const store of [reader.$deliveries, reader.$snapshot]) store.listen(count);
    const { messageId, turnId } = await reader.send({ text: "Hello" });
    await until(() => expect(reader.$deliveries.get()).toEqual([]));
    expect([...copies]).toEqual([1]);
    expect(receipts).toEqual([{ messageId, turnId, status: "accepted" }]);
  });

  it("is one message and one model call when its response is lost", async () => {
    const { reader, line, site, stored } = await start();
    line.next.push((pass) => pass().then(drop));
    const { messageId } = await reader.send({ text: "Hello" });
    await reader.retry(messageId);
    await until(() => expect(reader.$deliveries.get()).toEqual([]));
    expect([await stored(), line.sends.length, site.engine.runs.length]).toEqual([["Hello"], 1, 1]);
  });
});

describe("a failed message", () => {
  it("is retried with the same id, text and data", async () => {
    const data = { page: "/cart" };
    const { reader, line } = await start({ data: () => data });
    line.next.push(refuse);
    const failed = await reader.send({ text: "Hello" });
    expect(failed).toMatchObject({ state: "failed", problem: { code: "rate_limited" } });
    data.page = "/elsewhere";
    expect((await reader.retry(failed.messageId)).state).toBe("accepted");
    expect(line.sends[1]).toEqual({
      messageId: failed.messageId,
      text: "Hello",
      data: { page: "/cart" },
      generation: 0,
    });
  });

  it("is withdrawn before Edit, so that a late copy is refused, and joins the draft", async () => {
    const { reader, line, site } = await start();
    line.next.push(refuse);
    const { messageId } = await reader.send({ text: "Hello" });
    reader.$draft.set("Newer");
    expect(await reader.edit(messageId)).toBe(true);
    expect([reader.$draft.get(), reader.$deliveries.get()]).toEqual(["Newer\nHello", []]);
    expect((await site.ask("POST /conversations/chat/messages", line.sends[0])).body.code).toBe(
      "message_withdrawn",
    );
  });

  it("can be taken back by a person who may only read", async () => {
    const site = await startSite({ runtimeOptions: { authorize: ({ operation }) => operation === "read" } });
    const reader = retain(site);
    const failed = await reader.send({ text: "Hello" });
    expect(failed).toMatchObject({ state: "failed", problem: { code: "forbidden" } });
    expect(await reader.edit(failed.messageId)).toBe(true);
    expect([reader.$draft.get(), reader.$deliveries.get()]).toEqual(["Hello", []]);
  });

  it("stays when its withdrawal cannot be confirmed", async () => {
    const { reader, line } = await start();
    line.next.push(refuse);
    const { messageId } = await reader.send({ text: "Hello" });
    line.down = true;
    expect(await reader.discard(messageId)).toBe(false);
    expect(reader.$deliveries.get()).toMatchObject([{ state: "failed" }]);
    expect(reader.$problem.get().code).toBe("network_error");
  });
});

describe("an uncertain message", () => {
  it("is checked, and not sent again, whatever is pressed", async () => {
    const { reader, line } = await start();
    line.next.push(async () => new Response("Bad gateway", { status: 502 }));
    const { messageId, state } = await reader.send({ text: "Hello" });
    expect(state).toBe("uncertain");
    expect(await reader.retry(messageId)).toMatchObject({
      state: "failed",
      problem: { code: "not_delivered" },
    });
    expect(line.sends).toHaveLength(1);
  });

  it("is checked by itself on reconnect", async () => {
    const { reader, line, cut, site } = await start();
    line.next.push(drop);
    await reader.send({ text: "Hello" });
    const states = [];
    reader.$deliveries.listen(([delivery]) => states.push([delivery?.state, site.upgrades.length]));
    cut();
    await until(() => expect(states.at(-1)).toEqual(["failed", 2]));
    expect(line.sends).toHaveLength(1);
  });
});

describe("a message written offline", () => {
  it("waits, visibly, can be taken back, and else goes once and in order", async () => {
    const { reader, line, cut, site } = await start();
    line.down = true;
    cut();
    await connected(reader, "offline");
    const sends = ["One", "Oops", "Two"].map((text) => reader.send({ text, messageId: text }));
    expect(reader.$deliveries.get()).toMatchObject(Array(3).fill({ state: "sending", waiting: true }));
    expect(await reader.discard("Oops")).toBe(true);
    line.down = false;
    reader.reconnect();
    expect((await Promise.all(sends)).map((delivery) => delivery?.state)).toEqual([
      "accepted",
      undefined,
      "accepted",
    ]);
    expect(line.sends.map(({ text }) => text)).toEqual(["One", "Two"]);
    expect((await site.engine.next()).prompt).toBe("One");
  });
});

describe("the composer's options", () => {
  it('clearDraftOn "accepted" keeps the draft until then, and takes it only once', async () => {
    const { reader, line } = await start({ clearDraftOn: "accepted" });
    const { open, hold } = gate();
    line.next.push(hold);
    reader.$draft.set("Hello");
    const sends = [reader.send({ text: "Hello" }), reader.send({ text: "Hello" })];
    expect([reader.$draft.get(), reader.$canSend.get()]).toEqual(["Hello", false]);
    open();
    await Promise.all(sends);
    expect([reader.$draft.get(), line.sends.length]).toEqual(["", 1]);
  });

  it("a send leaves a draft that holds other text", async () => {
    const { reader } = await start();
    reader.$draft.set("Mine");
    await reader.send({ text: "From a button" });
    expect(reader.$draft.get()).toBe("Mine");
  });

  it("queueWhileSending false takes no second message while one is on its way", async () => {
    const { reader } = await start({ queueWhileSending: false });
    const first = reader.send({ text: "One" });
    reader.$draft.set("Two");
    expect([reader.$canSend.get(), await reader.send({ text: "Two" })]).toEqual([false, null]);
    await first;
    expect([reader.$canSend.get(), reader.$draft.get()]).toEqual([true, "Two"]);
  });
});

describe("submitPrepared", () => {
  it("shows the message at once, and sends what prepare gives", async () => {
    const { reader, line } = await start();
    const { open, hold } = gate();
    const receipts = [];
    const hooks = {
      prepare: () => hold(() => ({ data: { page: "/saved" } })),
      onAccepted: (r) => receipts.push(r),
    };
    const sent = reader.submitPrepared({ text: "Hello" }, hooks);
    expect([reader.$deliveries.get().length, line.sends]).toEqual([1, []]);
    open();
    await sent;
    expect([line.sends[0].data, receipts.length]).toEqual([{ page: "/saved" }, 1]);
  });

  it("gives the text back when prepare calls it off", async () => {
    const { reader, line } = await start();
    reader.$draft.set("Hello");
    expect(await reader.submitPrepared({ text: "Hello" }, { prepare: async () => false })).toBeNull();
    expect([reader.$draft.get(), line.sends]).toEqual(["Hello", []]);
  });

  it("fails the message when prepare throws, and prepares again on Retry", async () => {
    const { reader } = await start();
    let tries = 0;
    const prepare = async () => (tries++ === 0 ? Promise.reject(new Error("No record")) : undefined);
    const failed = await reader.submitPrepared({ text: "Hello" }, { prepare });
    expect(failed.problem).toEqual({ code: "prepare_failed", detail: "No record" });
    expect([(await reader.retry(failed.messageId)).state, tries]).toEqual(["accepted", 2]);
  });

  it("aborts prepare when the message is discarded", async () => {
    const { reader, line } = await start();
    const prepare = (_, { signal }) =>
      new Promise((resolve) => signal.addEventListener("abort", () => resolve()));
    const sent = reader.submitPrepared({ text: "Hello", messageId: "m1" }, { prepare });
    await reader.discard("m1");
    expect([await sent, line.sends]).toEqual([null, []]);
  });
});
