import { expect, it } from "vitest";
import { agUiBackend, type AgUiOptions } from "../index.js";
import { agent, call, FINISHED, reasoning, result, run, STARTED, text, type Script } from "../test/ag-ui.js";
import { callsOf, linesOf, readerOf, startRoute, until } from "../test/route.js";

async function setUp(scripts: Script[], options: Partial<AgUiOptions> = {}) {
  const route = await startRoute(agent(scripts));
  const backend = agUiBackend({ url: route.url, ...options });
  return { route, backend, reader: readerOf(backend, { conversationId: "chat" }) };
}

const interrupted = (...interrupts: object[]) => ({
  ...FINISHED,
  outcome: { type: "interrupt", interrupts },
});
const approval = (toolCallId: string, more = {}) => ({
  id: `ask-${toolCallId}`,
  reason: "tool_call",
  toolCallId,
  ...more,
});

it("shows reasoning, tool calls, a subagent, an activity, text and usage", async () => {
  const states = [];
  const script = [
    STARTED,
    ...reasoning("r", "Look it up."),
    ...call("c", "weather", ['{"city":', '"Oslo"}']),
    result("c", '{"degrees":4}'),
    { type: "SUBAGENT_STARTED", subagentRunId: "s", name: "checker" },
    ...text("n", ["Checked."], { subagentRunId: "s" }),
    { type: "SUBAGENT_FINISHED", subagentRunId: "s" },
    { type: "ACTIVITY_SNAPSHOT", messageId: "a", activityType: "plan", content: { done: 0 } },
    {
      type: "ACTIVITY_DELTA",
      messageId: "a",
      activityType: "plan",
      patch: [{ op: "replace", path: "/done", value: 1 }],
    },
    { type: "STATE_SNAPSHOT", snapshot: { city: "Oslo" } },
    ...text("m", ["It is ", "4°."]),
    { ...FINISHED, usage: [{ inputTokens: 3, outputTokens: 1 }, { inputTokens: 4 }] },
  ];
  const { reader, route } = await setUp([script], { onState: (state) => states.push(state) });
  const turn = await reader.ask("Weather?", { data: { page: "/oslo" } });

  expect(turn).toMatchObject({ status: "complete", usage: { inputTokens: 7, outputTokens: 1 } });
  expect(turn.messages.slice(1)).toMatchObject([
    { role: "thinking", text: "Look it up." },
    { call: { name: "weather", status: "complete", arguments: { city: "Oslo" }, result: { degrees: 4 } } },
    { role: "commentary", text: "Checked." },
    { role: "notice", kind: "plan", data: { done: 1 } },
    { role: "assistant", text: "It is 4°." },
  ]);
  expect(states).toEqual([{ city: "Oslo" }]);
  expect(route.bodies[0]).toMatchObject({
    threadId: "chat",
    protocolVersion: "1.0",
    forwardedProps: { page: "/oslo" },
  });
  expect(route.headers[0]).toMatchObject({ accept: "text/event-stream", "content-type": "application/json" });
});

it("asks the person about each interrupted call, and resumes once with every answer", async () => {
  const calls = ["a", "b", "c"].flatMap((id) => call(id, "refund", ["{}"]));
  const { reader, route, backend } = await setUp([
    [
      STARTED,
      ...calls,
      interrupted(approval("a"), approval("b"), approval("c", { expiresAt: "2001-01-01T00:00:00Z" })),
    ],
    run(result("a", "Refunded."), ...text("m", ["One of three."])),
  ]);
  await reader.send({ text: "Refund me." });
  await until(() => expect(reader.last().status).toBe("waiting"));
  const [a, b, c] = callsOf(reader.last()).map(({ callId }) => ({ conversationId: "chat", callId }));
  await backend.decide!({ ...a!, decision: "approve" });
  await backend.decide!({ ...b!, decision: "deny", reason: "No." });
  await backend.decide!({ ...c!, decision: "approve" });

  expect(callsOf(await reader.settled()).map(({ status }) => status)).toEqual([
    "complete",
    "denied",
    "cancelled",
  ]);
  expect(route.bodies.map(({ resume }) => resume)).toEqual([
    undefined,
    [
      { interruptId: "ask-a", status: "resolved", payload: { approved: true } },
      { interruptId: "ask-b", status: "resolved", payload: { approved: false, reason: "No." } },
      { interruptId: "ask-c", status: "cancelled" },
    ],
  ]);
});

it.each(["message", "retry"])(
  "shows an interrupt that it cannot answer, and a %s abandons it",
  async (next) => {
    const asking = interrupted({ id: "i", reason: "input_required", message: "Which quarter?" });
    const { reader, route } = await setUp([[STARTED, asking]]);
    const turn = await reader.ask("Report");
    expect(turn).toMatchObject({
      status: "failed",
      error: { code: "input_required", detail: "Which quarter?" },
    });

    await (next === "retry" ? reader.regenerate(turn.turnId) : reader.send({ text: "The first." }));
    await reader.settled();
    await reader.ask("Thanks");
    expect(route.bodies.map(({ resume }) => resume)).toEqual([
      undefined,
      [{ interruptId: "i", status: "cancelled" }],
      undefined,
    ]);
  },
);

it("tells a cancelled run, a failed one and one that fails late from a success", async () => {
  const half = text("m", ["Half"]);
  const error = { type: "RUN_ERROR", message: "Overloaded." };
  for (const [script, ending] of [
    [[STARTED, ...half, { ...FINISHED, outcome: { type: "cancelled" } }], { status: "cancelled" }],
    [
      [STARTED, ...half.slice(0, 2), error],
      { status: "failed", error: { code: "backend_error", detail: "Overloaded." } },
    ],
    [[...run(...half), error], { status: "failed", error: { code: "backend_error" } }],
  ] as [Script, object][]) {
    const { reader } = await setUp([script]);
    expect(await reader.ask("Hi")).toMatchObject({ ...ending, messages: [{}, { text: "Half" }] });
  }
});

it("answers a call that got no result, and leaves out half of one, before the thread goes on", async () => {
  const { reader, route } = await setUp([
    [STARTED, ...call("a", "locate", ["{}"]), ...call("b", "locate", ["{"]).slice(0, 2)],
  ]);
  expect(linesOf(await reader.ask("Where?"))).toEqual(["tool: locate unknown", "tool: locate cancelled"]);
  await reader.ask("Again");
  expect(route.bodies[1].messages).toMatchObject([
    { role: "user" },
    { role: "assistant", toolCalls: [{ id: "a" }] },
    { role: "tool", toolCallId: "a", error: expect.any(String) },
    { role: "user" },
  ]);
});

it("shows of a snapshot only what answers the question, whatever id the server gave that", async () => {
  const answer = (id: string, content: string) => ({ id, role: "assistant", content });
  const restating = (messages) => ({ type: "MESSAGES_SNAPSHOT", messages });
  const { reader } = await setUp([
    ({ messages }) => run(...text("draft", ["Draft"]), restating([...messages, answer("one", "One.")])),
    ({ messages }) =>
      run(restating([...messages.slice(0, -1), { ...messages.at(-1), id: "theirs" }, answer("two", "Two.")])),
    ({ messages }) => [...run(restating(messages.slice(0, -1))), ...run(...text("three", ["Three."]))],
  ]);
  for (const question of ["1", "2", "3"]) await reader.ask(question);
  expect(reader.log().map(linesOf)).toEqual([
    ["assistant: One."],
    ["assistant: Two."],
    ["assistant: Three."],
  ]);
});

it("gives an edit the state and the messages from before the turn that it replaces", async () => {
  const counting = (count: number) =>
    run({ type: "STATE_SNAPSHOT", snapshot: { count } }, ...text(`m${count}`, ["Yes."]));
  const { reader, route } = await setUp([counting(1), counting(2)]);
  await reader.ask("One");
  await reader.ask("Deux", { replacesTurnId: (await reader.ask("Two")).turnId });
  expect(route.bodies[2].state).toEqual({ count: 1 });
  expect(route.bodies[2].messages.map(({ content }) => content)).toEqual(["One", "Yes.", "Deux"]);
});

it("sends an attached file as a part that the protocol's schema takes", async () => {
  const { reader, route, backend } = await setUp([], { attachments: { accept: [".pdf"], maxBytes: 100 } });
  const file = new File(["%PDF"], "a.pdf", { type: "application/pdf" });
  const attachments = [await backend.upload!({ conversationId: "chat", file })];
  expect((await reader.ask("Read it", { attachments })).status).toBe("complete");
  expect(route.bodies[0].messages[0].content).toMatchObject([
    { type: "text", text: "Read it" },
    { type: "document", source: { type: "data", value: btoa("%PDF"), mimeType: "application/pdf" } },
  ]);
});
