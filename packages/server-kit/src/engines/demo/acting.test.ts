import * as v from "valibot";
import { expect, test, vi } from "vitest";
import { defineTool, demoEngine } from "../../runtime.js";
import { testRuntime, textsOf } from "../../test/fixtures.js";

const instant = { now: () => 0, after: (_, action) => (queueMicrotask(action), () => {}) };

async function shop(more = {}) {
  const handler = vi.fn((input) => input);
  const tool = (fields, rest = {}) =>
    defineTool({ description: "A tool.", input: v.object(fields), handler, ...rest });
  const tools = {
    get_order: tool({ id: v.number() }, more),
    refundOrder: tool({ id: v.number(), reason: v.optional(v.string()) }, { approval: "always" }),
    paint: tool({ colour: v.picklist(["Red", "Blue"]) }),
  };
  const engines = { demo: { run: (request) => demoEngine().run({ ...request, clock: instant }) } };
  const conversation = await testRuntime({ tools, engines }).open();
  const ask = async (text) =>
    conversation.wait(
      await conversation.send({ messageId: crypto.randomUUID(), text }).then(({ turnId }) => ({ turnId })),
    );
  const untilGoal = (status) =>
    expect.poll(async () => (await conversation.readGoal()).status, { timeout: 15_000 }).toBe(status);
  async function decide(decision) {
    const waiting = async () =>
      (await conversation.read()).conversationLog.at(-1)?.messages.find(({ call }) => call?.waitingFor);
    const { call } = await vi.waitUntil(waiting, { timeout: 15_000 });
    await conversation.decide({ callId: call.callId, decision });
    return call;
  }
  return { conversation, ask, untilGoal, decide, inputs: () => handler.mock.calls.map(([input]) => input) };
}

test.each([
  ["Where is order 17?", [{ id: 17 }]],
  ['get_order {"id": 4}', [{ id: 4 }]],
  ["Paint it blue, then show order 2", [{ colour: "Blue" }, { id: 2 }]],
  ["Show my order, then paint it red", []],
  ["Hello", []],
])("calls the tools that %j names, until one fails", async (text, expected) => {
  const { ask, inputs } = await shop();
  expect((await ask(text)).messages.at(-1).text).toMatch(/^\*\*Demo engine/);
  expect(inputs()).toEqual(expected);
});

test("searches for a tool that it has not been told of", async () => {
  const { ask } = await shop({ load: "search" });
  expect((await ask("Show order 3")).messages.at(-1).text).toContain('`{"id":3}`');
});

test("takes a goal one step a turn, is blocked by a denial, and goes on from there", async () => {
  const { conversation, decide, untilGoal, inputs } = await shop();
  const objective = 'Show order 1, then refund order 2 as "cracked 3 times", then paint it red';
  await conversation.updateGoal({ action: "set", objective });
  expect(await decide("deny")).toMatchObject({ name: "refundOrder" });
  await untilGoal("blocked");
  await conversation.updateGoal({ action: "resume", expectedGoalId: (await conversation.readGoal()).id });
  await decide("approve");
  await untilGoal("complete");
  expect(inputs()).toEqual([{ id: 1 }, { id: 2, reason: "cracked 3 times" }, { colour: "Red" }]);
});

test("says that it pretends where a goal names no tool, and spends its budget", async () => {
  const { conversation, untilGoal } = await shop();
  await conversation.updateGoal({ action: "set", objective: "Write a novel", tokenBudget: 10 });
  await untilGoal("budgetLimited");
  const { id: expectedGoalId } = await conversation.readGoal();
  await conversation.updateGoal({ action: "resume", expectedGoalId, tokenBudget: 1000 });
  await untilGoal("complete");
  expect(await conversation.readGoal()).toMatchObject({ turnsUsed: 3 });
  expect(textsOf(await conversation.read())[1]).toMatch(/Step 2 of 3.*only pretends/);
});

test.each([
  [{ summary: "It is on its way." }, "> It is on its way."],
  ["See example.com", "> `See example.com`"],
  ["![a](b)", "> `![a](b)`"],
])("quotes the result %j as text", async (result, quoted) => {
  const { ask } = await shop({ handler: () => result });
  expect((await ask("Order 1")).messages.at(-1).text).toContain(quoted);
});
