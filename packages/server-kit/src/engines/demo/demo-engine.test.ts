import { expect, test } from "vitest";
import type { Attachment } from "../../../../transport/src/index.js";
import type { Clock } from "../../runtime/environment.js";
import type { EngineEvent } from "../contract.js";
import { demoEngine } from "./demo-engine.js";

const instant: Clock = { now: () => 0, after: (_, action) => (queueMicrotask(action), () => {}) };

async function answer(
  input: string | { text: string; attachments: Attachment[] },
  clock = instant,
  signal = new AbortController().signal,
): Promise<EngineEvent[]> {
  const content = typeof input === "string" ? { text: input } : input;
  const messages = [{ messageId: "m", at: "", role: "user" as const, ...content }];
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

test("names a message's files, and quotes no text where there is none", async () => {
  const attachments = ["pic.png", "a`b.txt"].map((fileName) => ({
    attachmentId: fileName,
    fileName,
    mediaType: "",
    size: 1,
  }));
  const text = textOf(await answer({ text: "", attachments }));
  expect(text).toContain("You sent `pic.png`, `a b.txt`.");
  expect(text).not.toContain("You wrote");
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
