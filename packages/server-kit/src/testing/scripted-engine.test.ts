import * as v from "valibot";
import { expect, it } from "vitest";
import { defineTool } from "../runtime.js";
import { testRuntime, textsOf } from "../test/fixtures.js";
import { scriptedEngine } from "../testing.js";

const double = defineTool({
  description: "Doubles a number.",
  input: v.object({ n: v.number() }),
  handler: ({ n }) => n * 2,
});

async function talk(onRun?: Parameters<typeof scriptedEngine>[0]) {
  const engine = scriptedEngine(onRun);
  const { open, logged } = testRuntime({ engines: { engine }, tools: { double } });
  const conversation = await open();
  const sent = await conversation.send({ messageId: "m1", text: "Go" });
  return { engine, conversation, logged, ended: () => conversation.wait(sent) };
}

it("holds an answer open until the test finishes it", async () => {
  const { engine, conversation, ended } = await talk();
  const run = (await engine.next()).think("Hmm").say("One");
  await expect.poll(async () => textsOf(await conversation.read())).toEqual(["Go", "Hmm", "One"]);
  expect([run.prompt, (await conversation.read()).status]).toEqual(["Go", "working"]);

  run.say(", two").finish();
  expect(await ended()).toMatchObject({ status: "complete", messages: [{}, {}, { text: "One, two" }] });
});

it("calls real tools, alike ones too, and gives each run the results of the one before", async () => {
  const { engine, ended } = await talk();
  const first = await engine.next();
  first.call("double", { n: 2 }).call("double", { n: 2 }).finish();
  const second = await engine.next();
  second.call("double", { n: "two" }).finish();
  const third = await engine.next();
  third.say("Done").finish();

  const four = { name: "double", arguments: { n: 2 }, result: 4, failed: false };
  expect([first.results, second.results]).toEqual([[], [four, four]]);
  expect(third).toMatchObject({ prompt: "Go", results: [{ arguments: { n: "two" }, failed: true }] });
  expect((await ended()).status).toBe("complete");
});

it("fails a turn with the problem that it is given", async () => {
  const problem = { code: "provider_busy", detail: "Try later." };
  const { ended } = await talk((run) => run.say("Half").finish(problem));
  expect(await ended()).toMatchObject({ status: "failed", error: problem, messages: [{}, { text: "Half" }] });
});

it.each([
  [
    "throws",
    (error: Error) => {
      throw error;
    },
  ],
  ["rejects", (error: Error) => Promise.reject(error)],
])("fails the turn, keeps its text and logs the error when the script %s", async (_, fail) => {
  const { ended, logged } = await talk((run) => (run.say("Half"), fail(new Error("A slip in the script."))));
  expect(await ended()).toMatchObject({ status: "failed", messages: [{}, { text: "Half" }] });
  expect(logged).toMatchObject([{ message: "A slip in the script." }]);
});

it("ends a run on Stop, and drops what is said after it", async () => {
  const { engine, conversation, ended } = await talk();
  const run = await engine.next();
  await conversation.cancel();
  run.say("Too late").finish();
  expect(run.request.signal.aborted).toBe(true);
  expect(await ended()).toMatchObject({ status: "cancelled", messages: [{ text: "Go" }] });
});

it("names what it takes when it is given a list of answers", () => {
  expect(() => scriptedEngine(["Hi"] as never)).toThrow("a function such as");
});
