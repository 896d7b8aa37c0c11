import { expect, it } from "vitest";
import {
  asked,
  call,
  callsIn,
  lastTurnOf,
  latch,
  notingTool,
  resultsIn,
  untilCalls,
  waitingOn,
} from "../../test/calls.js";
import { bo, manualClock, testRuntime } from "../../test/fixtures.js";

async function awaitingApproval(options = {}) {
  const { tool, runs } = notingTool({ approval: "always" });
  const tools = { refund: tool };
  return { ...(await waitingOn("refund", { tools, ...options })), tools, runs };
}

it("shows what will be done, and holds no lease meanwhile", async () => {
  const { conversation, turn, runs, storage } = await awaitingApproval();
  expect(callsIn(turn)).toMatchObject([
    { status: "waiting", waitingFor: "approval", arguments: { order: "17" } },
  ]);
  expect((await conversation.read()).status).toBe("waiting");
  expect(await storage.due(Number.MAX_SAFE_INTEGER)).toEqual([]);
  expect(runs).toEqual([]);
});

it("runs the tool once for any number of approvals, and refuses a late denial", async () => {
  const { conversation, callId, answer, runs } = await awaitingApproval();
  const approve = () => conversation.decide({ callId, decision: "approve" });
  await Promise.all(Array.from({ length: 20 }, approve));
  const { turn } = await answer();
  await approve();
  await expect(conversation.decide({ callId, decision: "deny" })).rejects.toMatchObject({
    code: "call_settled",
  });
  expect(callsIn(turn)).toMatchObject([{ status: "complete", decidedBy: "ada" }]);
  expect(runs).toHaveLength(1);
});

it("tells the model of a denial and its reason, and refuses a late approval", async () => {
  const { conversation, callId, answer, runs } = await awaitingApproval();
  await conversation.decide({ callId, decision: "deny", reason: "Wrong order" });
  await expect(conversation.decide({ callId, decision: "approve" })).rejects.toMatchObject({
    code: "call_settled",
  });
  const { results, turn } = await answer();
  expect(results).toMatchObject([{ failed: true, result: expect.stringMatching(/denied.*"Wrong order"/) }]);
  expect(turn).toMatchObject({ status: "complete", messages: [{}, { call: { status: "denied" } }, {}] });
  expect(runs).toEqual([]);
});

it.each(["a shutdown", "a crash"])("still waits after %s, and can be answered", async (end) => {
  const before = await awaitingApproval(end === "a crash" ? { clock: manualClock() } : {});
  if (end === "a shutdown") await before.runtime.close();
  const { open, engine } = testRuntime({ storage: before.storage, tools: before.tools });
  const conversation = await open();
  expect(await lastTurnOf(conversation)).toEqual(before.turn);
  await conversation.decide({ callId: before.callId, decision: "approve" });
  expect(resultsIn(await engine.next())).toMatchObject([{ result: "done" }]);
  expect(before.runs).toMatchObject([{ input: { order: "17" }, context: { actor: "ada" } }]);
});

it("runs a call that was approved just before a crash, and had not begun", async () => {
  const reached = latch();
  let hangs = false;
  const toolPolicy = () => !hangs || (reached.open(), latch().opened);
  const { conversation, callId, storage, tools, runs } = await awaitingApproval({
    toolPolicy,
    clock: manualClock(),
  });
  hangs = true;
  await conversation.decide({ callId, decision: "approve" });
  await reached.opened;
  const { open, engine } = testRuntime({ storage, tools });
  await (await open()).read();
  expect(resultsIn(await engine.next())).toMatchObject([{ result: "done" }]);
  expect(runs).toHaveLength(1);
});

it("asks unless the tool's function plainly says no, and runs the others meanwhile", async () => {
  const approval = ({ order }) => ({ small: false, large: true })[order];
  const { tool, runs } = notingTool({ approval });
  const { run, ended } = await asked({ tools: { refund: tool } });
  for (const order of ["small", "large", "unforeseen"]) call(run, "refund", { order });
  run.finish();
  expect(callsIn(await ended()).map(({ status }) => status)).toEqual(["complete", "waiting", "waiting"]);
  expect(runs).toHaveLength(1);
});

it("runs an approved call while a slow one still works", async () => {
  const slow = latch();
  const tools = {
    look: notingTool({ handler: () => slow.opened }).tool,
    refund: notingTool({ approval: "always" }).tool,
  };
  const { run, conversation, answer } = await asked({ tools });
  call(call(run, "look"), "refund").finish();
  await untilCalls(conversation, "running", "waiting");
  await conversation.decide({
    callId: callsIn(await lastTurnOf(conversation))[1].callId,
    decision: "approve",
  });
  await untilCalls(conversation, "running", "complete");
  slow.open("found");
  expect((await answer()).turn.status).toBe("complete");
});

it("lets `authorize` keep the decision for staff, who lend no rights", async () => {
  const { conversation, callId, open, answer, runs } = await awaitingApproval({
    scope: () => "shop",
    authorize: ({ context, operation }) => operation !== "decide" || context.staff === true,
  });
  await expect(conversation.decide({ callId, decision: "approve" })).rejects.toMatchObject({
    code: "forbidden",
  });
  await (await open("chat", { ...bo, staff: true })).decide({ callId, decision: "approve" });
  expect(callsIn((await answer()).turn)[0].decidedBy).toBe("bo");
  expect(runs[0].context).toEqual({ actor: "ada" });
});

it("does not run a tool that its sender lost while it waited", async () => {
  let allowed = true;
  const { conversation, callId, answer, runs } = await awaitingApproval({ toolPolicy: () => allowed });
  allowed = false;
  await conversation.decide({ callId, decision: "approve" });
  expect(callsIn((await answer()).turn)).toMatchObject([{ error: { code: "tool_not_offered" } }]);
  expect(runs).toEqual([]);
});

it("queues a message behind the waiting turn", async () => {
  const { conversation, callId, answer, engine } = await awaitingApproval();
  await conversation.send({ messageId: "m2", text: "Also this" });
  expect(await conversation.read()).toMatchObject({ status: "waiting", queuePaused: false, queue: [{}] });
  await conversation.decide({ callId, decision: "approve" });
  await answer();
  expect((await engine.next()).prompt).toBe("Also this");
});

it("ends with Stop, after which the call cannot be approved", async () => {
  const { conversation, callId, ended, runs } = await awaitingApproval();
  await conversation.cancel();
  expect(await ended()).toMatchObject({
    status: "cancelled",
    messages: [{}, { call: { status: "cancelled" } }],
  });
  await expect(conversation.decide({ callId, decision: "approve" })).rejects.toMatchObject({
    code: "call_settled",
  });
  expect(runs).toEqual([]);
});

it("knows no call of another person's conversation", async () => {
  const { open, callId } = await awaitingApproval();
  const theirs = await open("chat", bo);
  await expect(theirs.decide({ callId, decision: "approve" })).rejects.toMatchObject({
    code: "call_not_found",
  });
});
