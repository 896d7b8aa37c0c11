import fc from "fast-check";
import { expect, test } from "vitest";
import { Answer } from "./answer.js";

function read(chunks: string[]): { thinking: string; assistant: string } {
  const answer = new Answer();
  for (const delta of chunks) answer.read({ type: "text-delta", id: "0", delta });
  answer.end();
  const texts = { thinking: "", assistant: "" };
  for (const event of answer.take()) {
    if (event.type !== "text") continue;
    expect(event.text).not.toMatch(/^$|\p{Surrogate}/u);
    texts[event.role as keyof typeof texts] += event.text;
  }
  return texts;
}

function cut(text: string, cuts: number[]): string[] {
  const ends = [...cuts.map((at) => at % (text.length + 1)).sort((a, b) => a - b), text.length];
  return ends.map((end, index) => text.slice(ends[index - 1] ?? 0, end));
}

const pieces = ["<think>", "</think>", "<", "</", "<thi", "</think", ">", " ", "\n", "a", "😀"];
const texts = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(""));
const cuts = fc.array(fc.nat(200), { maxLength: 40, size: "max" });
const runs = { seed: 7, numRuns: 500 };

test("gives the same reasoning and answer wherever the chunks end", () => {
  const property = fc.property(fc.constantFrom("", "<think>"), texts, cuts, (start, rest, at) => {
    expect(read(cut(start + rest, at))).toEqual(read([start + rest]));
  });
  fc.assert(property, runs);
});

test("gives back the reasoning and the answer that were written", () => {
  const thoughts = texts.filter((text) => !text.includes("</think>"));
  const property = fc.property(thoughts, texts, cuts, (thought, rest, at) => {
    const chunks = cut(`\n<think>${thought}</think>\n\nSo ${rest}`, at);
    expect(read(chunks)).toEqual({ thinking: thought.trimStart(), assistant: `So ${rest}` });
  });
  fc.assert(property, runs);
});

test.each([
  ["a tag inside an answer", "Write `<think>a</think>`.", { assistant: "Write `<think>a</think>`." }],
  ["an answer that only starts like a tag", " <thin", { assistant: " <thin" }],
  ["reasoning that is never closed", "<think>So </thi", { thinking: "So </thi" }],
  ["empty reasoning", "<think>\n\n</think>\n\nHi", { assistant: "Hi" }],
])("reads %s", (_, text, expected) => {
  expect(read([...text])).toEqual({ thinking: "", assistant: "", ...expected });
});
