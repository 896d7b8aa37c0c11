import fc from "fast-check";
import { expect, it } from "vitest";
import { applyEvent } from "../index.js";
import { emptySnapshot } from "./conversation.js";

const turnAt = (depth, status = "complete") => ({
  turnId: `t${depth}`,
  parentTurnId: depth > 0 ? `t${depth - 1}` : null,
  depth,
  siblingIds: [],
  origin: "user",
  status,
  messages: [{ messageId: `m${depth}`, role: "assistant", at: "", text: "" }],
});
const holding = (...turns) => ({ ...emptySnapshot("c"), conversationLog: turns });
const depthsOf = ({ conversationLog }) => conversationLog.map(({ depth }) => depth);

it("builds the same text from deltas however they are cut, repeated or overlapped", () => {
  const steps = fc.array(fc.record({ back: fc.nat(5), ahead: fc.nat(5) }));
  const property = fc.property(fc.string({ unit: "grapheme" }), steps, (text, steps) => {
    let snapshot = holding(turnAt(0));
    let known = 0;
    for (const { back, ahead } of [...steps, { back: 0, ahead: text.length }]) {
      const offset = Math.max(0, known - back);
      known = Math.min(text.length, known + ahead);
      const delta = {
        type: "delta",
        cursor: "",
        turnId: "t0",
        messageId: "m0",
        offset,
        text: text.slice(offset, known),
      };
      snapshot = applyEvent(snapshot, delta);
    }
    expect(snapshot.conversationLog[0].messages[0].text).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});

it("changes nothing in place, and keeps the identity of other turns", () => {
  const before = holding(turnAt(0), turnAt(1));
  const copy = structuredClone(before);
  const after = applyEvent(before, {
    type: "delta",
    cursor: "1.1",
    turnId: "t1",
    messageId: "m1",
    offset: 0,
    text: "x",
  });
  expect(before).toEqual(copy);
  expect(after.conversationLog[0]).toBe(before.conversationLog[0]);
});

it("places turns by depth, ignores those outside the window, and moves a started one out of the queue", () => {
  const put = (snapshot, turn) => applyEvent(snapshot, { type: "turn", cursor: "", turn });
  const queued = put(holding(turnAt(5)), turnAt(6, "queued"));
  expect([depthsOf(queued), queued.queue.length]).toEqual([[5], 1]);
  const started = [turnAt(6, "working"), turnAt(2), turnAt(9)].reduce(put, queued);
  expect([depthsOf(started), started.queue, started.headTurnId]).toEqual([[5, 6], [], "t6"]);
});

it("keeps older loaded turns under a fresh snapshot only where they are its ancestors", () => {
  const refresh = (snapshot) =>
    depthsOf(applyEvent(holding(turnAt(0), turnAt(1)), { type: "snapshot", cursor: "", snapshot }));
  expect(refresh(holding(turnAt(2)))).toEqual([0, 1, 2]);
  expect(refresh(holding(turnAt(3)))).toEqual([3]);
  expect(refresh({ ...holding(turnAt(2)), generation: 1 })).toEqual([2]);
});

it("only advances the cursor for an event that it does not know", () => {
  expect(applyEvent(holding(), { type: "confetti", cursor: "1.7" })).toEqual({ ...holding(), cursor: "1.7" });
});
