import { describe, expect, it } from "vitest";
import { ada, bo, breakableStorage, testRuntime, textsOf } from "../test/fixtures.js";

const hello = { messageId: "m1", text: "Hello" };
const code = (code: string) => ({ code });

describe("sending", () => {
  it("stores the message before it acknowledges, and answers without the request", async () => {
    const { open, engine, storage } = testRuntime();
    const conversation = await open();
    const receipt = await conversation.send(hello);
    expect(receipt).toEqual({ messageId: "m1", turnId: expect.any(String), status: "accepted" });
    expect(await storage.scopes({ limit: 5 })).toHaveLength(1);
    (await engine.next()).think("Hm").say("Hi").say(" there").finish();
    const turn = await conversation.wait(receipt);
    expect(turn.status).toBe("complete");
    expect(turn.messages.map(({ role, text, status }) => [role, text, status])).toEqual([
      ["user", "Hello", undefined],
      ["thinking", "Hm", undefined],
      ["assistant", "Hi there", undefined],
    ]);
  });

  it("gives the same receipt and one model call for the same id, even at the same moment", async () => {
    const { open, engine, answerAtOnce } = testRuntime();
    answerAtOnce();
    const conversation = await open();
    const receipts = await Promise.all(
      [1, 2, 3].map(() => conversation.send({ ...hello, data: { a: 1, b: 2 } })),
    );
    await conversation.wait(receipts[0]);
    receipts.push(await conversation.send({ ...hello, data: { b: 2, a: 1 } }));
    expect(new Set(receipts.map(({ turnId }) => turnId)).size).toBe(1);
    expect(engine.runs).toHaveLength(1);
  });

  it("refuses an id that is used again for other content", async () => {
    const conversation = await testRuntime().open();
    await conversation.send(hello);
    await expect(conversation.send({ ...hello, text: "Bye" })).rejects.toMatchObject(
      code("message_conflict"),
    );
    await expect(conversation.send({ ...hello, data: { a: 1 } })).rejects.toMatchObject(
      code("message_conflict"),
    );
  });

  it("acknowledges a message that storage kept while reporting a failure", async () => {
    const storage = breakableStorage();
    const { open, engine } = testRuntime({ storage });
    const conversation = await open();
    storage.fault = "lose answer";
    const receipt = await conversation.send(hello);
    (await engine.next()).say("Hi").finish();
    expect((await conversation.wait(receipt)).status).toBe("complete");
  });

  it("refuses a message that storage did not keep, and shows nothing of the server", async () => {
    const storage = breakableStorage();
    const { open, engine, logged } = testRuntime({ storage });
    const conversation = await open();
    storage.fault = "refuse";
    const error = await conversation.send(hello).catch((error) => error);
    expect(error.problem).toMatchObject({ code: "storage_unavailable", status: 503 });
    expect(JSON.stringify(error.problem)).not.toContain("secret");
    expect(logged[0].message).toContain("disk full");
    expect(engine.runs).toEqual([]);
    expect(await conversation.inspectDelivery({ messageId: "m1" })).toEqual({ status: "absent" });
  });

  it("keeps every code unit of a text", async () => {
    const conversation = await testRuntime().open();
    const text = " nul\0 half\ud83d \r\n ";
    await conversation.send({ messageId: "m1", text });
    expect(textsOf(await conversation.read())).toEqual([text]);
  });
});

describe("the queue", () => {
  async function busy(options = {}) {
    const parts = testRuntime(options);
    const conversation = await parts.open();
    const first = await conversation.send(hello);
    const run = await parts.engine.next();
    const second = await conversation.send({ messageId: "m2", text: "And?" });
    return { ...parts, conversation, first, second, run };
  }

  it("runs a message that was sent meanwhile afterwards, with the answer in its history", async () => {
    const { conversation, run, engine, second } = await busy();
    expect((await conversation.read()).queue).toMatchObject([{ turnId: second.turnId, parentTurnId: null }]);
    run.say("Hi").finish();
    const next = await engine.next();
    expect(textsOf({ conversationLog: next.request.history })).toEqual(["Hello", "Hi", "And?"]);
  });

  it("keeps the partial answer when Stop is pressed, and pauses until it is resumed", async () => {
    const { conversation, run, engine, first } = await busy();
    run.say("Half");
    await expect.poll(async () => textsOf(await conversation.read())).toContain("Half");
    await conversation.cancel();
    expect(run.request.signal.aborted).toBe(true);
    expect(await conversation.wait(first)).toMatchObject({
      status: "cancelled",
      messages: [{}, { text: "Half", status: "incomplete" }],
    });
    expect(await conversation.read()).toMatchObject({ status: "ready", queuePaused: true });
    await conversation.resumeQueue();
    expect((await engine.next()).prompt).toBe("And?");
    await conversation.cancel({ turnId: first.turnId });
    expect((await conversation.read()).status).toBe("working");
  });

  it("withdraws a queued message, but not one that has started", async () => {
    const { conversation, second } = await busy();
    await conversation.withdraw({ messageId: "m2" });
    expect((await conversation.read()).queue).toEqual([]);
    expect((await conversation.wait(second)).status).toBe("cancelled");
    await expect(conversation.withdraw({ messageId: "m1" })).rejects.toMatchObject(code("message_started"));
  });

  it("refuses a late copy of a message that was withdrawn before it arrived", async () => {
    const conversation = await testRuntime().open();
    await conversation.withdraw({ messageId: "m1" });
    await expect(conversation.send(hello)).rejects.toMatchObject(code("message_withdrawn"));
  });

  it("refuses a message past its length", async () => {
    const { conversation } = await busy({ limits: { queueLength: 1 } });
    await expect(conversation.send({ messageId: "m3", text: "?" })).rejects.toMatchObject(code("queue_full"));
  });

  it("asks authorize again before a queued message runs", async () => {
    let allowed = true;
    const { conversation, run, engine, second } = await busy({
      authorize: ({ operation }) => allowed || operation === "read",
    });
    allowed = false;
    run.finish();
    expect(await conversation.wait(second)).toMatchObject({ status: "failed", error: code("forbidden") });
    expect(engine.runs).toHaveLength(1);
  });

  it("waits for the sender's next request when restoreContext gives null, and borrows nobody's rights", async () => {
    const { run, engine, open, conversation, first } = await busy({
      scope: () => "team",
      restoreContext: () => null,
    });
    const other = await open("chat", bo);
    run.finish();
    await other.wait(first);
    await expect.poll(async () => (await other.read()).queuePaused).toBe(true);
    await other.resumeQueue();
    await expect.poll(async () => (await other.read()).queuePaused).toBe(true);
    expect(engine.runs).toHaveLength(1);
    await conversation.read();
    expect((await engine.next()).request.context).toBe(ada);
  });
});

describe("deleting", () => {
  it("stops the turn, erases all, and refuses a command from before", async () => {
    const { open, engine, runtime } = testRuntime();
    const conversation = await open();
    await conversation.send({ ...hello, generation: 0 });
    const run = await engine.next();
    expect(await conversation.delete()).toEqual({ generation: 1 });
    expect(run.request.signal.aborted).toBe(true);
    expect(await conversation.read()).toMatchObject({ generation: 1, title: null, conversationLog: [] });
    expect((await runtime.list({ context: ada })).conversations).toEqual([]);
    await expect(conversation.send({ ...hello, generation: 0 })).rejects.toMatchObject({
      problem: { status: 410 },
    });
    await conversation.send({ ...hello, generation: 1 });
    expect(textsOf(await conversation.read())).toEqual(["Hello"]);
  });
});
