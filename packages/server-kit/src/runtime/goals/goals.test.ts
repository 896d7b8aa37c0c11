import { expect, it } from "vitest";
import { call, callsIn, lastTurnOf, notingTool, offeredIn } from "../../test/calls.js";
import { manualClock, testRuntime } from "../../test/fixtures.js";

const objective = "Tidy the shelves";
const untilGoal = (conversation, expected) =>
  expect.poll(() => conversation.readGoal()).toMatchObject(expected);
const untilReady = (conversation) =>
  expect.poll(async () => (await conversation.read()).status).toBe("ready");
const spend = (run, outputTokens) => run.say("Step").emit({ type: "finish", usage: { outputTokens } });

async function working(options = {}, more = {}) {
  const parts = testRuntime(options);
  const conversation = await parts.open();
  const goal = await conversation.updateGoal({ action: "set", objective, ...more });
  const command = (action, rest = {}) =>
    conversation.updateGoal({ action, expectedGoalId: goal.id, ...rest });
  return { ...parts, conversation, goal, command, run: await parts.engine.next() };
}

it.each(["complete", "blocked"])(
  "goes on, turn after turn, until the model reports it %s",
  async (status) => {
    const { conversation, goal, run, engine } = await working();
    expect(goal).toMatchObject({ id: expect.any(String), status: "active", objective });
    expect(run.request.history).toMatchObject([
      { messages: [], instruction: expect.stringContaining(objective) },
    ]);
    run.say("One shelf").finish();
    call(await engine.next(), "report_goal", { status, summary: "Here is why" }).finish();
    (await engine.next()).say("That is all").finish();
    await untilReady(conversation);
    expect(await conversation.read()).toMatchObject({
      goal: { status, turnsUsed: 2, reason: { detail: "Here is why" } },
      conversationLog: [
        { origin: "goal", status: "complete" },
        { origin: "goal", status: "complete" },
      ],
    });
    expect(engine.runs).toHaveLength(3);
  },
);

it("stops at the cap on turns, and takes as many again when resumed", async () => {
  const { conversation, run, engine, answerAtOnce, command } = await working();
  answerAtOnce();
  run.say("Step").finish();
  await untilGoal(conversation, { status: "budgetLimited", reason: { code: "turn_limit" } });
  expect(engine.runs).toHaveLength(25);
  await command("resume");
  await untilGoal(conversation, { status: "budgetLimited", turnsUsed: 50 });
});

it("cannot do without a cap on turns", () => {
  expect(() => testRuntime({ limits: { goalTurns: Infinity } })).toThrow(
    /limits.goalTurns must be a whole number/,
  );
});

it("stops at its token budget, and goes on only under a larger one", async () => {
  const { conversation, run, engine, command } = await working({}, { tokenBudget: 100 });
  spend(run, 60);
  spend(await engine.next(), 60);
  await untilGoal(conversation, {
    status: "budgetLimited",
    tokensUsed: 120,
    reason: { code: "token_budget" },
  });
  await expect(command("resume")).rejects.toThrow(/more than the 120 tokens/);
  expect(await command("resume", { tokenBudget: 500 })).toMatchObject({ status: "active", tokenBudget: 500 });
  await engine.next();
});

it("lets its turn finish on a pause, and stops its clock", async () => {
  const { conversation, run, engine, command } = await working();
  expect(await command("pause")).toMatchObject({ status: "paused", reason: { code: "paused" } });
  run.say("Step").finish();
  await untilReady(conversation);
  expect([(await lastTurnOf(conversation)).status, engine.runs.length]).toEqual(["complete", 1]);
  expect(await conversation.readGoal()).not.toHaveProperty("activeSince");
  expect(await command("resume")).toMatchObject({ status: "active", activeSince: expect.any(String) });
  await engine.next();
});

it("stops its turn when it is cancelled", async () => {
  const { conversation, command, run } = await working();
  expect(await command("cancel")).toBeNull();
  await untilReady(conversation);
  expect([run.request.signal.aborted, await conversation.readGoal()]).toEqual([true, null]);
});

it.each([
  ["stopped", "paused", ({ conversation }) => conversation.cancel()],
  ["turn_failed", "paused", ({ run }) => run.finish({ code: "provider_failed", detail: "No." })],
  ["provider_quota", "usageLimited", ({ run }) => run.finish({ code: "provider_quota", detail: "No." })],
])("halts with the reason %s, as %s", async (code, status, halt) => {
  const parts = await working();
  await halt(parts);
  await untilReady(parts.conversation);
  expect(await parts.conversation.readGoal()).toMatchObject({ status, reason: { code } });
  expect(parts.engine.runs).toHaveLength(1);
});

it.each(["a shutdown", "a crash"])("is paused after %s, and says why", async (end) => {
  const { storage, runtime, goal } = await working(end === "a crash" ? { clock: manualClock() } : {});
  if (end === "a shutdown") await runtime.close();
  const { open, engine } = testRuntime({ storage });
  const conversation = await open();
  expect(await conversation.readGoal()).toMatchObject({ status: "paused", reason: { code: "restarted" } });
  expect(engine.runs).toEqual([]);
  await conversation.updateGoal({ action: "resume", expectedGoalId: goal.id });
  await engine.next();
});

it("is paused by a restart while its turn waits for an approval, which stays open", async () => {
  const tools = { refund: notingTool({ approval: "always" }).tool };
  const { conversation, run, storage, runtime } = await working({ tools });
  call(run, "refund").finish();
  await expect.poll(async () => (await conversation.read()).status).toBe("waiting");
  await runtime.close();
  expect(await (await testRuntime({ storage, tools }).open()).read()).toMatchObject({
    status: "waiting",
    goal: { status: "paused", reason: { code: "restarted" } },
  });
});

it("answers a person between its turns, in a turn that cannot end it", async () => {
  const { conversation, run, engine } = await working();
  await conversation.send({ messageId: "m1", text: "How far?" });
  run.say("Step").finish();
  const between = await engine.next();
  expect([between.prompt, offeredIn(between)]).toEqual(["How far?", []]);
  between.say("Halfway").finish();
  expect(offeredIn(await engine.next())).toEqual(["report_goal"]);
});

it("waits for an approval like any turn", async () => {
  const { tool, runs } = notingTool({ approval: "always" });
  const { conversation, run, engine } = await working({ tools: { refund: tool } });
  call(run, "refund").finish();
  await expect.poll(async () => (await conversation.read()).status).toBe("waiting");
  await conversation.decide({
    callId: callsIn(await lastTurnOf(conversation))[0].callId,
    decision: "approve",
  });
  (await engine.next()).say("Paid").finish();
  await engine.next();
  expect([runs.length, (await conversation.readGoal()).turnsUsed]).toEqual([1, 2]);
});

it.each([
  [{ action: "pause" }, "invalid_request"],
  [{ action: "cancel", expectedGoalId: "other" }, "goal_changed"],
  [{ action: "set", objective, expectedGoalId: null }, "goal_changed"],
  [{ action: "set", objective, expectedSegmentId: "other" }, "goal_changed"],
  [{ action: "set", objective }, "goal_exists"],
  [{ action: "set", objective: "x".repeat(4001) }, "invalid_request"],
])("refuses a command that does not fit (%#)", async (command, code) => {
  const { conversation, goal } = await working();
  await expect(conversation.updateGoal(command)).rejects.toMatchObject({ code });
  expect(await conversation.readGoal()).toMatchObject({ id: goal.id, status: "active" });
});

it("carries out a command once under its messageId", async () => {
  const { conversation, command, goal } = await working({}, { messageId: "g1" });
  expect((await conversation.updateGoal({ action: "set", objective, messageId: "g1" })).id).toBe(goal.id);
  await command("pause", { messageId: "g2" });
  await command("resume");
  expect((await command("pause", { messageId: "g2" })).status).toBe("active");
  await expect(command("cancel", { messageId: "g2" })).rejects.toMatchObject({ code: "message_conflict" });
});

it.each([
  [undefined, "visitor:1", false],
  [{ visitors: true }, "visitor:1", true],
  [undefined, "ada", true],
  [false, "ada", false],
])("under the option %o, is offered to %s: %s", async (goals, actor, offered) => {
  const conversation = await testRuntime({ goals }).open("chat", { actor });
  expect(await conversation.read()).toMatchObject({ goal: null });
  expect((await conversation.read()).capabilities.goals ?? false).toBe(offered);
  const outcome = await conversation.updateGoal({ action: "set", objective }).catch((error) => error);
  expect(outcome).toMatchObject(offered ? { status: "active" } : { code: "goals_not_offered" });
});

it("is authorized again for each turn", async () => {
  let allowed = true;
  const { conversation, run, engine } = await working({
    authorize: ({ operation }) => operation !== "goal" || allowed,
  });
  allowed = false;
  run.say("Step").finish();
  await untilGoal(conversation, { status: "paused", reason: { code: "turn_failed" } });
  expect(engine.runs).toHaveLength(1);
});
