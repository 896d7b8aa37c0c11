import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { applyEvent } from "../../../transport/src/index.js";
import { ada, testRuntime, textsOf } from "../test/fixtures.js";
import { until } from "../test/site.js";

async function chat(options = {}) {
  const parts = testRuntime(options);
  parts.answerAtOnce();
  const conversation = await parts.open();
  const ask = async (text, more = {}) =>
    conversation.wait(await conversation.send({ messageId: crypto.randomUUID(), text, ...more }));
  return { ...parts, conversation, ask, texts: async () => textsOf(await conversation.read()) };
}

describe("an edit", () => {
  it("starts a branch whose model sees nothing of the other", async () => {
    const { ask, texts, engine, conversation } = await chat();
    await ask("one");
    const two = await ask("two");
    await ask("three");
    const edited = await ask("TWO", { replacesTurnId: two.turnId });
    expect(await texts()).toEqual(["one", "Re: one", "TWO", "Re: TWO"]);
    expect(textsOf({ conversationLog: engine.runs.at(-1).request.history })).toEqual([
      "one",
      "Re: one",
      "TWO",
    ]);
    expect(edited.siblingIds).toEqual([two.turnId, edited.turnId]);

    await conversation.switchBranch({ turnId: two.turnId });
    expect(await texts()).toEqual(["one", "Re: one", "two", "Re: two", "three", "Re: three"]);
    expect((await conversation.read()).conversationLog[1].siblingIds).toEqual(edited.siblingIds);
  });

  it("is refused while an answer is under way, as a change of branch is", async () => {
    const { ask, engine, conversation } = await chat();
    const { turnId } = await ask("one");
    engine.onRun = undefined;
    await conversation.send({ messageId: "slow", text: "two" });
    await expect(ask("ONE", { replacesTurnId: turnId })).rejects.toThrow("conversation_busy");
    await expect(conversation.switchBranch({ turnId })).rejects.toThrow("conversation_busy");
  });

  it("is refused for an unknown turn, a moved head and a 101st version, and stores nothing", async () => {
    const { ask, conversation } = await chat();
    const { turnId } = await ask("one", { expectedHeadTurnId: null });
    await expect(ask("x", { messageId: "x", replacesTurnId: "none" })).rejects.toThrow("turn_not_found");
    await expect(ask("x", { messageId: "x", expectedHeadTurnId: null })).rejects.toThrow("head_changed");
    for (let version = 2; version <= 100; version++) await ask("again", { replacesTurnId: turnId });
    await expect(ask("x", { messageId: "x", replacesTurnId: turnId })).rejects.toThrow("too_many_branches");
    expect(await conversation.inspectDelivery({ messageId: "x" })).toEqual({ status: "absent" });
  });
});

describe("a regeneration", () => {
  it("asks the same again, once for each messageId", async () => {
    const { ask, conversation, engine } = await chat();
    const { turnId } = await ask("one", { data: { page: 7 } });
    const receipt = await conversation.regenerate({ turnId, messageId: "again" });
    expect(await conversation.regenerate({ turnId, messageId: "again" })).toEqual(receipt);
    expect((await conversation.wait(receipt)).messages[0]).toMatchObject({ text: "one", data: { page: 7 } });
    expect(engine.runs).toHaveLength(2);
    const plain = conversation.send({ messageId: "again", text: "one", data: { page: 7 } });
    await expect(plain).rejects.toThrow("message_conflict");
  });

  it("goes ahead of the queue that a failure paused, which then goes on", async () => {
    const { conversation, engine, answerAtOnce, texts } = await chat();
    engine.onRun = undefined;
    const failing = await conversation.send({ messageId: "m1", text: "one" });
    const queued = await conversation.send({ messageId: "m2", text: "two" });
    (await engine.next()).finish({ code: "refused", detail: "No." });
    await conversation.wait(failing);
    answerAtOnce();
    await conversation.regenerate({ turnId: failing.turnId, messageId: "again" });
    await conversation.wait(queued);
    expect(await texts()).toEqual(["one", "Re: one", "two", "Re: two"]);
  });

  it("needs the right to send", async () => {
    let maySend = true;
    const { ask, conversation } = await chat({
      authorize: ({ operation }) => maySend || operation !== "send",
    });
    const { turnId } = await ask("one");
    maySend = false;
    await expect(conversation.regenerate({ turnId, messageId: "again" })).rejects.toThrow("forbidden");
  });
});

it("returns to where each branch was left, and a subscriber follows, through any edits and switches", async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom("send", "edit", "switch"), fc.nat(), fc.nat()), {
    maxLength: 20,
  });
  const property = fc.asyncProperty(steps, async (steps) => {
    const { ask, conversation } = await chat();
    let shown = await conversation.read();
    const stop = await conversation.subscribe((event) => (shown = applyEvent(shown, event)));
    const lastChild = new Map();
    let branch = [];
    for (const [step, where, which] of steps) {
      const turn = branch[where % branch.length];
      if (step === "switch" && turn) {
        const turnId = turn.siblingIds[which % turn.siblingIds.length];
        await conversation.switchBranch({ turnId });
        lastChild.set(turn.parentTurnId, turnId);
      } else {
        const added = await ask("text", { replacesTurnId: step === "edit" ? turn?.turnId : undefined });
        lastChild.set(added.parentTurnId, added.turnId);
      }
      const expected = [];
      for (let id = lastChild.get(null); id; id = lastChild.get(id)) expected.push(id);
      branch = (await conversation.read()).conversationLog;
      expect(branch.map(({ turnId }) => turnId)).toEqual(expected);
    }
    const stored = await conversation.read();
    await until(() => expect(shown).toEqual(stored));
    stop();
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

it.each(["switch", "edit"])("returns to a branch that a stale tab's %s entered far down", async (step) => {
  const { ask, conversation, texts } = await chat();
  const [root, fork, leaf] = [await ask("a"), await ask("b"), await ask("c")];
  await ask("B", { replacesTurnId: fork.turnId });
  if (step === "switch") await conversation.switchBranch({ turnId: leaf.turnId });
  else await ask("C", { replacesTurnId: leaf.turnId });
  const left = await texts();
  await ask("A", { replacesTurnId: root.turnId });
  await conversation.switchBranch({ turnId: root.turnId });
  expect(await texts()).toEqual(left);
});

describe("feedback", () => {
  it("is stored with its answer, and each change is reported once", async () => {
    const reports = [];
    const { ask, conversation } = await chat({ onFeedback: (report) => reports.push(report) });
    const { turnId, messages } = await ask("one");
    await ask("two");
    const { messageId } = messages[1];
    const stored = async () => (await conversation.read()).conversationLog[0].messages[1].feedback;
    for (const feedback of ["down", "down"]) await conversation.setFeedback({ messageId, feedback });
    expect(await stored()).toBe("down");
    await conversation.setFeedback({ messageId, feedback: null });
    expect(await stored()).toBeUndefined();
    const report = { context: ada, conversationId: "chat", turnId, messageId };
    expect(reports).toEqual([
      { ...report, feedback: "down" },
      { ...report, feedback: null },
    ]);
  });

  it("is for answers only, and a hook that throws loses nothing", async () => {
    const { ask, conversation, logged } = await chat({ onFeedback: () => Promise.reject(new Error("down")) });
    const [question, answer] = (await ask("one")).messages;
    const rate = ({ messageId }) => conversation.setFeedback({ messageId, feedback: "up" });
    await expect(rate(question)).rejects.toThrow("message_not_found");
    await rate(answer);
    await until(() => expect(logged).toMatchObject([{ code: "hook_failed" }]));
  });
});
