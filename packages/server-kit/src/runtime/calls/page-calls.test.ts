import * as v from "valibot";
import { expect, it } from "vitest";
import { defineTool } from "../../runtime.js";
import { callsIn, lastTurnOf, resultsIn, untilCalls, waitingOn } from "../../test/calls.js";
import { bo, manualClock, testRuntime } from "../../test/fixtures.js";

const toolsWith = (more = {}) => ({
  show: defineTool({
    description: "Opens an order.",
    placement: "page",
    input: v.object({ order: v.string() }),
    output: v.object({ shown: v.boolean() }),
    ...more,
  }),
});
const awaitingPage = (options = {}) => waitingOn("show", { tools: toolsWith(), ...options });
const result = { shown: true };

it("gives a call to one page of many, and takes a result from that one alone", async () => {
  const { conversation, callId, answer } = await awaitingPage();
  const claims = await Promise.allSettled(
    ["a", "b", "c"].map((claimId) => conversation.claimCall({ callId, claimId })),
  );
  expect(claims.map(({ value, reason }) => value ?? reason.code)).toEqual([
    { arguments: { order: "17" } },
    "call_claimed",
    "call_claimed",
  ]);
  expect(await conversation.claimCall({ callId, claimId: "a" })).toEqual(claims[0].value);
  const settle = (claimId, result) => conversation.settleCall({ callId, claimId, result });
  await expect(settle("b", result)).rejects.toMatchObject({ code: "call_claimed" });
  await expect(settle("a", { shown: "yes" })).rejects.toMatchObject({ code: "invalid_request" });
  await settle("a", result);
  await settle("a", result);
  await expect(settle("a", { shown: false })).rejects.toMatchObject({ code: "call_settled" });
  expect((await answer()).results).toMatchObject([{ result, failed: false }]);
});

it("gives a page's error to the model", async () => {
  const { conversation, callId, answer } = await awaitingPage();
  await conversation.settleCall({ callId, error: "No such row" });
  expect((await answer()).results).toMatchObject([{ result: "The tool failed: No such row", failed: true }]);
});

it("keeps a call from the pages of other readers", async () => {
  const { open, callId } = await awaitingPage({ scope: () => "shared" });
  const theirs = await open("chat", bo);
  await expect(theirs.claimCall({ callId, claimId: "a" })).rejects.toMatchObject({ code: "forbidden" });
  await expect(theirs.settleCall({ callId, result })).rejects.toMatchObject({ code: "forbidden" });
});

it("gives no page a call before its approval", async () => {
  const { conversation, callId } = await awaitingPage({ tools: toolsWith({ approval: "always" }) });
  await expect(conversation.claimCall({ callId, claimId: "a" })).rejects.toMatchObject({
    code: "call_settled",
  });
  await expect(conversation.settleCall({ callId, result })).rejects.toMatchObject({ code: "call_settled" });
  await conversation.decide({ callId, decision: "approve" });
  await expect.poll(async () => callsIn(await lastTurnOf(conversation))[0].waitingFor).toBe("page");
  await conversation.claimCall({ callId, claimId: "a" });
});

it("makes a call unknown whose page never answers, and gives it to no other", async () => {
  const clock = manualClock();
  const { conversation, callId, ended } = await awaitingPage({ clock });
  await conversation.claimCall({ callId, claimId: "a" });
  clock.advance(60_000);
  await untilCalls(conversation, "unknown");
  expect(await ended()).toMatchObject({ status: "failed", error: { code: "tool_outcome_unknown" } });
  await expect(conversation.claimCall({ callId, claimId: "b" })).rejects.toMatchObject({
    code: "call_settled",
  });
});

it("takes a page's result after a restart in the middle of its call", async () => {
  const { conversation, callId, storage } = await awaitingPage({ clock: manualClock() });
  await conversation.claimCall({ callId, claimId: "a" });
  const { open, engine } = testRuntime({ storage, tools: toolsWith() });
  await (await open()).settleCall({ callId, claimId: "a", result });
  expect(resultsIn(await engine.next())).toMatchObject([{ result }]);
});

it.each(["claimCall", "settleCall"])(
  "says that a claimed call may have taken effect, where its tool is withheld before a later %s",
  async (request) => {
    let offered = true;
    const { conversation, callId, answer } = await awaitingPage({ toolPolicy: () => offered });
    const claim = { callId, claimId: "a" };
    await conversation.claimCall(claim);
    offered = false;
    if (request === "settleCall") await conversation.settleCall({ ...claim, result });
    else await expect(conversation.claimCall(claim)).rejects.toMatchObject({ code: "call_settled" });
    expect((await answer()).results).toMatchObject([
      { result: expect.stringMatching(/may have taken effect/), failed: true },
    ]);
  },
);
