import * as v from "valibot";
import { expect } from "vitest";
import { defineTool } from "../runtime.js";
import { testRuntime } from "./fixtures.js";

/** A tool that notes each of its runs. */
export function notingTool(more = {}) {
  const runs = [];
  const { handler = () => "done", ...rest } = more;
  const tool = defineTool({
    description: "Refunds an order.",
    input: v.object({ order: v.optional(v.string()) }),
    ...rest,
    handler(input, call) {
      runs.push({ input, ...call });
      return handler(input, call);
    },
  });
  return { tool, runs };
}

/** Resolves when the test says so. */
export function latch() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

let lastId = 0;

export function call(run, name, input = {}, id = `call-${++lastId}`) {
  const text = typeof input === "string" ? input : JSON.stringify(input);
  return run.emit({ type: "call", id, name, arguments: text });
}

export const callsIn = (turn) => turn.messages.flatMap((message) => message.call ?? []);
export const offeredIn = (run) => run.request.tools?.map(({ name }) => name) ?? [];
/** What the model is told of all the calls so far. */
export const resultsIn = (run) =>
  run.request.history.flatMap(({ rounds = [] }) => rounds.flatMap(({ calls }) => calls));

export const lastTurnOf = async (conversation) => (await conversation.read()).conversationLog.at(-1);
export const untilCalls = (conversation, ...statuses) =>
  expect
    .poll(async () => callsIn(await lastTurnOf(conversation)).map(({ status }) => status))
    .toEqual(statuses);

/** A conversation whose model has been asked, and has yet to respond. */
export async function asked(options = {}, context = undefined) {
  const parts = testRuntime(options);
  const conversation = await parts.open("chat", context);
  const receipt = await conversation.send({ messageId: "m1", text: "Refund it" });
  const run = await parts.engine.next();
  const ended = () => conversation.wait(receipt);
  /** Lets the model give its answer. Resolves to the request that it answered, and the turn. */
  async function answer() {
    const next = await parts.engine.next();
    next.say("All done").finish();
    return { next, results: resultsIn(next), turn: await ended() };
  }
  return { ...parts, conversation, receipt, run, ended, answer };
}

/** A conversation whose turn waits, since its model has called `name`. */
export async function waitingOn(name, options, input = { order: "17" }) {
  const parts = await asked(options);
  call(parts.run, name, input).finish();
  const turn = await parts.ended();
  expect(turn.status).toBe("waiting");
  return { ...parts, turn, callId: callsIn(turn)[0].callId };
}
