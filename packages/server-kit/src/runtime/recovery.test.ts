import { describe, expect, it } from "vitest";
import { createConversationRuntime, demoEngine, memoryStorage } from "../runtime.js";
import { breakableStorage, manualClock, testRuntime, textsOf } from "../test/fixtures.js";

async function answering(options = {}) {
  const parts = testRuntime(options);
  const conversation = await parts.open();
  const receipt = await conversation.send({ messageId: "m1", text: "Hello" });
  const run = await parts.engine.next();
  const shows = (text) => expect.poll(async () => textsOf(await conversation.read()).at(-1)).toBe(text);
  run.say("One");
  await shows("One");
  return { ...parts, conversation, receipt, run, shows };
}

describe("after a crash", () => {
  it("interrupts the turn with the text of a second ago, keeps the queue, and replays nothing", async () => {
    const clock = manualClock();
    const { storage, conversation, run, shows } = await answering({ clock });
    await conversation.send({ messageId: "m2", text: "And?" });
    run.say(" two");
    await shows("One two");
    clock.advance(1000);
    await shows("One two");

    const next = testRuntime({ storage });
    const reopened = await next.open();
    expect(await reopened.read()).toMatchObject({
      status: "ready",
      queuePaused: true,
      queue: [{ messages: [{ text: "And?" }] }],
      conversationLog: [{ status: "interrupted", messages: [{}, { text: "One two", status: "incomplete" }] }],
    });
    expect(next.engine.runs).toEqual([]);
    await reopened.send({ messageId: "m3", text: "Still there?" });
    expect((await next.engine.next()).prompt).toBe("And?");
  });

  it("lets the writer before write nothing more", async () => {
    const { storage, run, conversation, receipt } = await answering({ clock: manualClock() });
    const reopened = await testRuntime({ storage }).open();
    const taken = await reopened.read();
    const waiting = conversation.wait(receipt).catch(() => {});
    run.say(" from the grave").finish();
    await waiting;
    expect(await reopened.read()).toEqual(taken);
  });
});

describe("when a save fails", () => {
  it("keeps the answer, refuses new work, and saves it on retrySave without the model", async () => {
    const storage = breakableStorage();
    const { conversation, run, receipt, engine } = await answering({ storage });
    storage.fault = "refuse";
    run.say(" two").finish();
    await expect(conversation.wait(receipt)).rejects.toMatchObject({ code: "save_failed" });
    expect(await conversation.read()).toMatchObject({
      status: "unavailable",
      error: { code: "save_failed" },
    });
    await expect(conversation.retrySave()).rejects.toMatchObject({ code: "storage_unavailable" });
    storage.fault = null;
    await expect(conversation.send({ messageId: "m2", text: "?" })).rejects.toMatchObject({
      code: "save_failed",
    });
    await conversation.retrySave();
    expect(await (await testRuntime({ storage }).open()).read()).toMatchObject({
      status: "ready",
      conversationLog: [{ status: "complete", messages: [{}, { text: "One two" }] }],
    });
    expect(engine.runs).toHaveLength(1);
  });

  it("fails close() without discarding the answer, so that a later close() saves it", async () => {
    const storage = breakableStorage();
    const { runtime } = await answering({ storage });
    storage.fault = "refuse";
    await expect(runtime.close()).rejects.toMatchObject({ code: "save_failed" });
    storage.fault = null;
    await runtime.close();
    expect(textsOf(await (await testRuntime({ storage }).open()).read())).toEqual(["Hello", "One"]);
  });
});

describe("close()", () => {
  it("lets a working turn finish, and refuses new messages meanwhile", async () => {
    const { runtime, conversation, run, storage } = await answering({ limits: { drainMs: 60_000 } });
    const closed = runtime.close();
    await expect(conversation.send({ messageId: "m2", text: "?" })).rejects.toMatchObject({
      code: "shutting_down",
    });
    run.say(" two").finish();
    await closed;
    const { conversationLog } = await (await testRuntime({ storage }).open()).read();
    expect(conversationLog).toMatchObject([{ status: "complete", messages: [{}, { text: "One two" }] }]);
  });

  it("interrupts a turn that outlasts the drain, with all its text", async () => {
    const { runtime, run, storage, shows } = await answering();
    run.say(" two");
    await shows("One two");
    await runtime.close();
    const { conversationLog } = await (await testRuntime({ storage }).open()).read();
    expect(conversationLog).toMatchObject([{ status: "interrupted", messages: [{}, { text: "One two" }] }]);
  });
});

describe("a turn that goes wrong", () => {
  it("fails at its deadline, and keeps its text", async () => {
    const clock = manualClock();
    const { conversation, receipt, run } = await answering({ clock, limits: { turnTimeoutMs: 5000 } });
    clock.advance(5000);
    const turn = await conversation.wait(receipt);
    expect(turn).toMatchObject({
      status: "failed",
      error: { code: "turn_timeout" },
      messages: [{}, { text: "One" }],
    });
    expect(run.request.signal.aborted).toBe(true);
  });

  it("fails at the limit of output", async () => {
    const { conversation, receipt, run } = await answering({ limits: { outputLength: 5 } });
    run.say(" two");
    expect((await conversation.wait(receipt)).error.code).toBe("output_limit");
  });

  it.each([
    ["throws", () => Promise.reject(new Error("PRIVATE")), "engine_failed"],
    ["ends without finishing", async () => {}, "stream_truncated"],
  ])("fails with a safe sentence when its engine %s", async (_, end, code) => {
    async function* run() {
      yield { type: "text", role: "assistant", text: "One" };
      await end();
    }
    const conversation = await testRuntime({ engines: { broken: { run } } }).open();
    const turn = await conversation.wait(await conversation.send({ messageId: "m1", text: "Hello" }));
    expect(turn).toMatchObject({ status: "failed", error: { code }, messages: [{}, { text: "One" }] });
    expect(JSON.stringify(turn)).not.toContain("PRIVATE");
  });
});

it("names what is wrong with its options", () => {
  const good = { storage: memoryStorage(), engines: { demo: demoEngine() } };
  expect(() => createConversationRuntime({ ...good, storage: undefined })).toThrow("needs a storage");
  expect(() => createConversationRuntime({ ...good, engines: {} })).toThrow("needs an engine");
  expect(() => createConversationRuntime({ ...good, limits: { queue: 1 } })).toThrow(
    "limits.queue is not a limit",
  );
});

it("still offers retrySave for an ending that failed behind a commit in doubt", async () => {
  const storage = breakableStorage();
  const { read } = storage;
  const { conversation, run, receipt } = await answering({ storage });
  // The rename lands, and neither its answer nor the question whether it did gets through.
  storage.fault = "lose answer";
  storage.read = () => Promise.reject(new Error("connection reset"));
  await expect(conversation.update({ title: "Renamed" })).rejects.toThrow("storage_unavailable");
  run.finish();
  await expect.poll(() => run.request.signal.aborted).toBe(true);
  await expect(conversation.read()).rejects.toThrow("storage_unavailable");

  Object.assign(storage, { fault: null, read });
  expect(await conversation.read()).toMatchObject({ title: "Renamed", status: "unavailable" });
  await conversation.retrySave();
  expect((await conversation.wait(receipt)).status).toBe("complete");
});
