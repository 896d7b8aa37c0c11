import { type } from "arktype";
import * as v from "valibot";
import { expect, it } from "vitest";
import { z } from "zod";
import { defineTool } from "../runtime.js";
import { asked, call, callsIn, notingTool } from "../test/calls.js";
import { testRuntime } from "../test/fixtures.js";

const schemas = {
  valibot: v.object({ count: v.number() }),
  zod: z.object({ count: z.number() }),
  ArkType: type({ count: "number" }),
  "JSON Schema": { type: "object", properties: { count: { type: "number" } }, required: ["count"] },
};

it.each(Object.entries(schemas))("describes and checks arguments by %s", async (_, input) => {
  const { tool, runs } = notingTool({ input });
  const { run, answer } = await asked({ tools: { count: tool } });
  expect(run.request.tools).toMatchObject([
    {
      name: "count",
      inputSchema: { type: "object", properties: { count: { type: "number" } }, required: ["count"] },
    },
  ]);
  call(run, "count", { count: "two" });
  call(run, "count", { count: 2 }).finish();
  const { results } = await answer();
  expect(runs).toMatchObject([{ input: { count: 2 } }]);
  expect(results).toMatchObject([
    { failed: true, result: expect.stringMatching(/invalid \(count: .*number/) },
    { failed: false, result: "done" },
  ]);
});

it("gives the handler what its schema makes of the arguments", async () => {
  const input = v.object({ order: v.pipe(v.string(), v.trim()), copies: v.optional(v.number(), 1) });
  const { tool, runs } = notingTool({ input });
  const { run, answer } = await asked({ tools: { print: tool } });
  call(run, "print", { order: " 17 " }).finish();
  await answer();
  expect(runs[0].input).toEqual({ order: "17", copies: 1 });
});

it("keeps from the model what an output schema leaves out, and a result that does not fit it", async () => {
  const { tool } = notingTool({
    output: v.object({ total: v.number() }),
    handler: ({ order }) => (order ? { total: 5, cardNumber: "4111" } : { total: "secret" }),
  });
  const { run, answer, logged } = await asked({ tools: { look: tool } });
  call(run, "look", { order: "17" });
  call(run, "look").finish();
  const { results, turn } = await answer();
  expect(results.map(({ result }) => result)).toEqual([
    { total: 5 },
    expect.stringContaining("may have taken effect"),
  ]);
  expect(callsIn(turn).map(({ status }) => status)).toEqual(["complete", "failed"]);
  expect(logged).toMatchObject([{ code: "tool_failed", message: expect.stringContaining("output schema") }]);
});

const fine = { description: "Does it.", input: v.object({}), handler: () => null };

it.each([
  [{ description: " " }, /needs a description/],
  [{ input: undefined }, /input must be a valibot, zod or ArkType schema/],
  [{ input: v.string() }, /must describe an object/],
  [{ output: "text" }, /output must be/],
  [{ approval: true }, /"never", "always" or a function/],
  [{ handler: undefined }, /either a handler, or placement/],
  [{ placement: "page" }, /either a handler, or placement/],
])("refuses the definition %o, and says how to mend it", (change, message) => {
  expect(() => defineTool({ ...fine, ...change })).toThrow(message);
});

it.each([
  [{ "look up": defineTool(fine) }, /tools.look up needs another name/],
  [{ search_tools: defineTool(fine) }, /built in/],
  [{ look: fine }, /must be the result of defineTool/],
])("refuses the tools %o when the runtime is made", (tools, message) => {
  expect(() => testRuntime({ tools })).toThrow(message);
});
