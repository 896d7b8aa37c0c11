import { expect, test } from "vitest";
import type { Clock } from "../../runtime/environment.js";
import type { EngineEvent } from "../contract.js";
import { demoEngine } from "./demo-engine.js";

const instant: Clock = { now: () => 0, after: (_, action) => (queueMicrotask(action), () => {}) };

async function answer(
  text: string,
  clock = instant,
  signal = new AbortController().signal,
): Promise<EngineEvent[]> {
  const messages = [{ messageId: "m", at: "", role: "user" as const, text }];
  const request = { configuration: {}, context: { actor: "ada" }, signal, clock, log() {} };
  const events = [];
  for await (const event of demoEngine().run({ ...request, history: [{ status: "working", messages }] })) {
    events.push(event);
  }
  return events;
}

const textOf = (events: EngineEvent[]): string =>
  events.map((event) => (event.type === "text" && event.role === "assistant" ? event.text : "")).join("");

test.each([
  ["Hello", "Reload the page"],
  ["Show me code", "```html"],
  ["Think about a table", "| --- |"],
  ["A long one", "## The life"],
])("streams an answer to %j that says it is a demo", async (input, part) => {
  const events = await answer(input);
  expect(textOf(events)).toMatch(/^\*\*Demo engine\.\*\*/);
  expect(textOf(events)).toContain(part);
  expect(events.length).toBeGreaterThan(20);
  expect(events.at(-1)).toEqual({ type: "finish" });
});

test("quotes the start of the message as text, not as markdown", async () => {
  const text = textOf(await answer(`\`\n# ![x](y) ${"😀".repeat(500)}`));
  expect(text).toContain(`> \`# ![x](y) ${"😀".repeat(110)}\`…`);
});

test("ends at once when stopped, and calls off its timer", async () => {
  const stop = new AbortController();
  let timers = 0;
  const events = answer("Hello", { now: () => 0, after: () => (timers++, () => timers--) }, stop.signal);
  expect(timers).toBe(1);
  stop.abort();
  expect(await events).toEqual([]);
  expect(timers).toBe(0);
});
