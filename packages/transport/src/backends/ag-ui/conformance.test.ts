// The rules of AG-UI 1.0 for a consumer. The protocol's own client reads each stream too, and must agree.
import { HttpAgent } from "@ag-ui/client";
import { beforeEach, expect, it, vi } from "vitest";
import { agUiBackend } from "../index.js";
import { agent, call, FINISHED, reasoning, result, run, STARTED, text, type Script } from "../test/ag-ui.js";
import { readerOf, startRoute } from "../test/route.js";

// Both clients warn of what they skip.
beforeEach(() => {
  for (const level of ["warn", "error"] as const) vi.spyOn(console, level).mockImplementation(() => {});
  return () => vi.restoreAllMocks();
});

const [OPEN, MORE, CLOSE] = text("m", ["Hi"]) as [object, object, object];
const chunk = (fields: object) => ({ type: "TEXT_MESSAGE_CHUNK", ...fields });
const callChunk = (fields: object) => ({ type: "TOOL_CALL_CHUNK", ...fields });
const state = (snapshot: unknown) => ({ type: "STATE_SNAPSHOT", snapshot });
const patch = (...delta: object[]) => ({ type: "STATE_DELTA", delta });
const step = (edge: string, stepName: string) => ({ type: `STEP_${edge}`, stepName });
const subagent = (edge: string, subagentRunId: string) => ({
  type: `SUBAGENT_${edge}`,
  subagentRunId,
  ...(edge === "STARTED" && { name: "helper" }),
});
const sealed = (subtype: string, entityId: string) => ({
  type: "REASONING_ENCRYPTED_VALUE",
  subtype,
  entityId,
  encryptedValue: "sealed",
});

const SOUND: Record<string, Script> = {
  "messages and calls that interleave": run(
    OPEN,
    ...call("c", "find", ["{", "}"], { parentMessageId: "m" }),
    MORE,
    CLOSE,
    result("c", "Found."),
  ),
  "a message that is reopened": run(...text("m", ["One"]), ...text("m", [" two"])),
  "a character that is split between deltas": run(...text("m", ["\ud83d", "\ude00"])),
  "a result in parts": run(...call("c", "find", ["{}"]), result("c", [{ type: "text", text: "Found." }])),
  "arguments that are no JSON": run(...call("c", "find", ["{oops"]), result("c", "")),
  "a result that comes after later text": run(
    ...call("c", "find", ["{}"]),
    ...text("m", ["Wait."]),
    result("c", "Found."),
  ),
  "reasoning and encrypted values": run(
    ...reasoning("r", "Hm."),
    sealed("message", "r"),
    ...call("c", "find", ["{}"]),
    sealed("tool-call", "c"),
    result("c", ""),
    sealed("message", "none"),
  ),
  chunks: run(
    { type: "REASONING_MESSAGE_CHUNK", messageId: "r", delta: "Hm." },
    chunk({ messageId: "m", delta: "A" }),
    { type: "RAW", event: 1 },
    chunk({ role: "assistant", delta: "B" }),
    callChunk({ toolCallId: "c", toolCallName: "find", delta: "{" }),
    callChunk({ delta: "}" }),
    result("c", ""),
  ),
  "chunks of parallel subagents": run(
    subagent("STARTED", "a"),
    subagent("STARTED", "b"),
    chunk({ messageId: "1", delta: "A", subagentRunId: "a" }),
    chunk({ messageId: "2", delta: "B", subagentRunId: "b" }),
    chunk({ delta: "a", subagentRunId: "a" }),
    subagent("FINISHED", "a"),
    chunk({ delta: "b" }),
    subagent("FINISHED", "b"),
  ),
  "steps that overlap": run(
    step("STARTED", "a"),
    step("STARTED", "b"),
    step("FINISHED", "a"),
    step("FINISHED", "b"),
  ),
  "an unknown event, field and outcome": [
    STARTED,
    { type: "FROM_THE_FUTURE" },
    { ...OPEN, mood: "calm" },
    MORE,
    CLOSE,
    { ...FINISHED, outcome: { type: "paused" } },
  ],
  "two runs in one stream": [...run(...text("a", ["One"])), ...run(...text("b", ["Two"]))],
  "a new run after a failed one": [{ type: "RUN_ERROR", message: "Earlier." }, ...run(...text("m", ["Hi"]))],
  "a snapshot of state, and patches": run(
    state({ a: [1], b: 1 }),
    patch({ op: "add", path: "/a/-", value: 2 }, { op: "move", from: "/b", path: "/c" }),
    patch({ op: "copy", from: "/c", path: "/d" }, { op: "remove", path: "/a/0" }),
  ),
  "a state that is falsy": run(state(0)),
  "a patch that fails half way": run(
    state({ a: 1 }),
    patch({ op: "replace", path: "/a", value: 2 }, { op: "remove", path: "/none" }),
  ),
  "a patch whose test fails": run(
    state({ a: 1 }),
    patch({ op: "test", path: "/a", value: 2 }, { op: "remove", path: "/a" }),
  ),
  "a patch with an unknown operation": run(
    state({}),
    patch({ op: "merge", path: "/a" }, { op: "add", path: "/b", value: 1 }),
  ),
  "an activity, which is never sent back": run({
    type: "ACTIVITY_SNAPSHOT",
    messageId: "a",
    activityType: "plan",
    content: {},
  }),
  "a snapshot that drops a message and spares reasoning": ({ messages }) =>
    run(...reasoning("r", "Hm."), ...text("m", ["Draft"]), {
      type: "MESSAGES_SNAPSHOT",
      messages: [...messages, { id: "n", role: "assistant", content: "Final" }],
    }),
};

const BROKEN: Record<string, Script> = {
  "an event before the run": [OPEN, ...run()],
  "an event after the run": [...run(), OPEN],
  "a run inside a run": run(STARTED),
  "content with no start": run(MORE),
  "a message that starts twice": run(OPEN, OPEN, CLOSE),
  "a message that is open at the finish": run(OPEN, MORE),
  "a call that is open at the finish": run(...call("c", "find", ["{"]).slice(0, 2)),
  "reasoning with no start": run(reasoning("r", "Hm.")[2]!),
  "reasoning in another role": run(
    ...reasoning("r", "Hm.").with(1, { type: "REASONING_MESSAGE_START", messageId: "r", role: "assistant" }),
  ),
  "an unknown role": run({ ...OPEN, role: "wizard" }, CLOSE),
  "an id that is a number": run({ ...OPEN, messageId: 7 }),
  "a step that never started": run(step("FINISHED", "a")),
  "a first chunk with no id": run(chunk({ delta: "A" })),
  "a first chunk with no tool's name": run(callChunk({ toolCallId: "c" })),
  "a chunk that changes its role": run(
    chunk({ messageId: "m", delta: "A" }),
    chunk({ role: "user", delta: "B" }),
  ),
  "a chunk that changes its tool": run(
    callChunk({ toolCallId: "c", toolCallName: "a" }),
    callChunk({ toolCallName: "b" }),
  ),
  "a chunk after a custom event closed it": run(
    chunk({ messageId: "m", delta: "A" }),
    { type: "CUSTOM", name: "n", value: 1 },
    chunk({ delta: "B" }),
  ),
  "a subagent that is active at the finish": run(subagent("STARTED", "a")),
  "a subagent that never started": run(subagent("FINISHED", "a")),
  "a subagent with no name": run({ type: "SUBAGENT_STARTED", subagentRunId: "a" }, subagent("FINISHED", "a")),
  "content from another subagent": run(
    { ...OPEN, subagentRunId: "a" },
    { ...MORE, subagentRunId: "b" },
    CLOSE,
  ),
  "a patch whose path is no pointer": run(patch({ op: "add", path: "a", value: 1 })),
  "an interrupt outcome with no interrupts": [STARTED, { ...FINISHED, outcome: { type: "interrupt" } }],
  "an outcome that is a list": [STARTED, { ...FINISHED, outcome: [] }],
};

async function both(script: Script) {
  const [ourRoute, theirRoute] = [await startRoute(agent([script])), await startRoute(agent([script]))];
  const reader = readerOf(agUiBackend({ url: ourRoute.url }));
  const client = new HttpAgent({ url: theirRoute.url });
  const carried = ({ bodies: [, { messages, state }] }) => ({ messages, state });
  return {
    ours: (id: string) => reader.ask(id, { messageId: id }),
    theirs(id: string) {
      client.addMessage({ id, role: "user", content: id });
      return client.runAgent();
    },
    carried: () => [carried(ourRoute), carried(theirRoute)],
  };
}

it.each(Object.entries(SOUND))(
  "takes %s, and carries the same thread into the next run",
  async (_, script) => {
    const { ours, theirs, carried } = await both(script);
    for (const question of ["first", "second"]) {
      await theirs(question);
      expect(await ours(question)).toMatchObject({ status: "complete" });
    }
    const [ourThread, theirThread] = carried();
    expect(ourThread).toEqual(theirThread);
  },
);

it.each(Object.entries(BROKEN))("fails the turn at %s", async (_, script) => {
  const { ours, theirs } = await both(script);
  await expect(theirs("first")).rejects.toThrow();
  expect(await ours("first")).toMatchObject({ status: "failed", error: { code: "stream_malformed" } });
});
