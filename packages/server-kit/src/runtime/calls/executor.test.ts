import { describe, expect, it } from "vitest";
import {
  asked,
  call,
  callsIn,
  lastTurnOf,
  latch,
  notingTool,
  resultsIn,
  untilCalls,
} from "../../test/calls.js";
import { breakableStorage, manualClock, testRuntime } from "../../test/fixtures.js";

describe("a call", () => {
  it("runs with its sender's context, after narration that becomes commentary", async () => {
    const { tool, runs } = notingTool();
    const context = { actor: "ada", plan: "gold" };
    const { run, answer } = await asked({ tools: { refund: tool } }, context);
    call(run.say("One moment."), "refund", { order: "17" }).finish();
    const { turn, results } = await answer();
    expect(turn.messages.map(({ role, text }) => [role, text])).toEqual([
      ["user", "Refund it"],
      ["commentary", "One moment."],
      ["tool", ""],
      ["assistant", "All done"],
    ]);
    const { callId } = callsIn(turn)[0];
    expect(runs).toEqual([
      { input: { order: "17" }, context, conversationId: "chat", callId, signal: expect.any(AbortSignal) },
    ]);
    expect(results).toEqual([
      { callId, name: "refund", arguments: { order: "17" }, result: "done", failed: false },
    ]);
  });

  it("shows readers only what `present` gives", async () => {
    const handler = () => ({ total: 5, margin: "secret" });
    const present = ({ output }) => ({ title: "An order", result: output && { total: output.total } });
    const tools = { plain: notingTool({ handler }).tool, shown: notingTool({ handler, present }).tool };
    const { run, answer, conversation } = await asked({ tools });
    const events = [];
    await conversation.subscribe((event) => events.push(event));
    call(run, "plain", { order: "secret" });
    call(run, "shown", { order: "secret" }).finish();
    const { turn } = await answer();
    expect(callsIn(turn)[1]).toMatchObject({ status: "complete", title: "An order", result: { total: 5 } });
    expect(JSON.stringify([events, turn])).not.toContain("secret");
  });

  it("gives a thrown error to the model and the log, and not to readers", async () => {
    const { tool } = notingTool({ handler: () => Promise.reject(new Error("no row in db7")) });
    const { run, answer, logged } = await asked({ tools: { refund: tool } });
    call(run, "refund").finish();
    const { turn, results } = await answer();
    expect(results).toMatchObject([{ failed: true, result: "The tool failed: no row in db7" }]);
    expect(turn).toMatchObject({ status: "complete", messages: [{}, { call: { status: "failed" } }, {}] });
    expect(JSON.stringify(turn)).not.toContain("db7");
    expect(logged).toMatchObject([{ code: "tool_failed" }]);
  });

  it.each(['{"order":', "[]", "null"])("does not run with the arguments %s", async (text) => {
    const { tool, runs } = notingTool();
    const { run, answer } = await asked({ tools: { refund: tool } });
    call(run, "refund", text).finish();
    expect((await answer()).results).toMatchObject([{ arguments: {}, failed: true }]);
    expect(runs).toEqual([]);
  });

  it("runs beside the others of its response, whose results keep their order", async () => {
    const latches = { a: latch(), b: latch() };
    const { tool } = notingTool({ handler: ({ order }) => latches[order].opened });
    const { run, answer, conversation, engine } = await asked({ tools: { look: tool } });
    call(run, "look", { order: "a" });
    call(run, "look", { order: "b" }).finish();
    await untilCalls(conversation, "running", "running");
    latches.b.open("B");
    await untilCalls(conversation, "running", "complete");
    expect(engine.runs).toHaveLength(1);
    latches.a.open("A");
    expect((await answer()).results.map(({ result }) => result)).toEqual(["A", "B"]);
  });

  it("runs once if it is repeated word for word under its id, and again with other arguments", async () => {
    const { tool, runs } = notingTool({ handler: ({ order }) => order });
    const { run, engine, answer } = await asked({ tools: { refund: tool } });
    call(run, "refund", { order: "17" }, "0").finish();
    call(await engine.next(), "refund", { order: "17" }, "0").finish();
    call(await engine.next(), "refund", { order: "18" }, "0").finish();
    const { results } = await answer();
    expect(results.map(({ result }) => result)).toEqual(["17", "17", "18"]);
    expect(new Set(results.map(({ callId }) => callId)).size).toBe(3);
    expect(runs).toHaveLength(2);
  });

  it("runs once if one response streams it twice under its id", async () => {
    const { tool, runs } = notingTool();
    const { run, answer } = await asked({ tools: { refund: tool } });
    for (const order of ["17", "17", "18"]) {
      run.emit({ type: "call-delta", id: "0", name: "refund", text: JSON.stringify({ order }) });
      call(run, "refund", { order }, "0");
    }
    run.finish();
    expect(callsIn((await answer()).turn)).toMatchObject([{ status: "complete" }, { status: "complete" }]);
    expect(runs.map(({ input }) => input.order)).toEqual(["17", "18"]);
  });

  it.each([
    ["fails", (run) => run.finish({ code: "output_truncated", detail: "Cut." })],
    ["is stopped", (_, conversation) => conversation.cancel()],
  ])("never runs from a response that %s", async (_, end) => {
    const { tool, runs } = notingTool();
    const { run, ended, conversation } = await asked({ tools: { refund: tool } });
    call(run, "refund");
    await untilCalls(conversation, "preparing");
    await end(run, conversation);
    expect(callsIn(await ended())).toMatchObject([{ status: "cancelled" }]);
    expect(runs).toEqual([]);
  });
});

describe("the limits", () => {
  it("allow 32 calls in a turn, and then ask for an answer", async () => {
    const { tool, runs } = notingTool();
    const { run, answer } = await asked({ tools: { look: tool } });
    for (let n = 0; n < 33; n++) call(run, "look");
    run.finish();
    const { next, turn } = await answer();
    expect(runs).toHaveLength(32);
    expect(callsIn(turn)[32].error.code).toBe("tool_limit");
    expect(next.request.toolChoice).toBe("none");
  });

  it.each([
    ["heeds it", true, "complete"],
    ["goes on calling", false, "failed"],
  ])("allow 16 rounds to a model that then %s", async (_, heeds, status) => {
    const { tool, runs } = notingTool();
    const { engine, open } = testRuntime({ tools: { look: tool } });
    engine.onRun = (run) =>
      (heeds && run.request.toolChoice ? run.say("So far") : call(run, "look")).finish();
    const conversation = await open();
    const turn = await conversation.wait(await conversation.send({ messageId: "m1", text: "Go" }));
    expect([turn.status, runs.length]).toEqual([status, 16]);
  });

  it("refuse more than 32 KiB of arguments, and cut a result at 48 KiB between characters", async () => {
    const { tool, runs } = notingTool({ handler: () => "😀".repeat(13_000) });
    const { run, answer } = await asked({ tools: { look: tool } });
    const argumentsOf = (bytes) => ({ order: "x".repeat(bytes - '{"order":""}'.length) });
    call(run, "look", argumentsOf(32 * 1024 + 1));
    call(run, "look", argumentsOf(32 * 1024)).finish();
    const [refused, cut] = (await answer()).results;
    expect(runs).toHaveLength(1);
    expect(refused).toMatchObject({
      arguments: {},
      result: expect.stringContaining("more than 32768 bytes"),
    });
    expect(cut.result).toMatch(/^(😀){12000,}\n\[Cut off: the whole result has 52000 bytes/u);
    expect(Buffer.byteLength(cut.result)).toBeLessThanOrEqual(48 * 1024);
  });
});

async function running(handler, options = {}) {
  const { tool, runs } = notingTool({ handler });
  const tools = { refund: tool };
  const parts = await asked({ tools, ...options });
  call(parts.run, "refund").finish();
  await expect.poll(() => runs).toHaveLength(1);
  return { ...parts, tools, runs };
}

describe("Stop during a call", () => {
  const onAbort = (signal) => new Promise((resolve) => signal.addEventListener("abort", resolve));

  it.each([
    [
      "cancelled",
      (_, { signal }) => onAbort(signal).then(() => signal.throwIfAborted()),
      /stopped.*may have/,
    ],
    ["complete", (_, { signal }) => onAbort(signal).then(() => "paid"), /^paid$/],
    ["unknown", () => latch().opened, /may have taken effect/],
  ])("can leave it %s, which the model is then told", async (status, handler, told) => {
    const { conversation, ended, engine } = await running(handler, { limits: { toolStopMs: 200 } });
    await conversation.cancel();
    expect(await ended()).toMatchObject({ status: "cancelled", messages: [{}, { call: { status } }] });
    await conversation.send({ messageId: "m2", text: "Well?" });
    expect(resultsIn(await engine.next())).toMatchObject([{ result: expect.stringMatching(told) }]);
  });
});

describe("durability", () => {
  it("makes a call unknown that a crash left without a result, and never runs it again", async () => {
    const { storage, tools, runs } = await running(() => latch().opened, { clock: manualClock() });
    const next = testRuntime({ storage, tools });
    const reopened = await next.open();
    expect(await lastTurnOf(reopened)).toMatchObject({
      status: "interrupted",
      error: { code: "tool_outcome_unknown" },
      messages: [{}, { call: { status: "unknown" } }],
    });
    await reopened.send({ messageId: "m2", text: "Well?" });
    expect(resultsIn(await next.engine.next())).toMatchObject([{ failed: true }]);
    expect(runs).toHaveLength(1);
  });

  it("runs nothing until its reservation is saved", async () => {
    const storage = breakableStorage();
    const { tool, runs } = notingTool({ approval: () => !(storage.fault = "refuse") });
    const { run, ended, conversation, answer } = await asked({ storage, tools: { refund: tool } });
    call(run, "refund").finish();
    await expect(ended()).rejects.toMatchObject({ code: "save_failed" });
    expect(runs).toEqual([]);
    storage.fault = null;
    await conversation.retrySave();
    await answer();
    expect(runs).toHaveLength(1);
  });

  it("asks the model nothing until the result is saved, which retrySave does without the tool", async () => {
    const storage = breakableStorage();
    const { ended, conversation, answer, engine, runs } = await running(() => (storage.fault = "refuse"), {
      storage,
    });
    await expect(ended()).rejects.toMatchObject({ code: "save_failed" });
    expect(engine.runs).toHaveLength(1);
    storage.fault = null;
    await conversation.retrySave();
    expect((await answer()).results).toMatchObject([{ result: "refuse" }]);
    expect(runs).toHaveLength(1);
  });
});
