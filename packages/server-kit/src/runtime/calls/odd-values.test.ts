import { expect, it } from "vitest";
import { asked, call, callsIn, notingTool } from "../../test/calls.js";

async function outcomeOf(definition, input = {}) {
  const { run, answer, logged } = await asked({ tools: { look: notingTool(definition).tool } });
  call(run, "look", input).finish();
  const { turn, results } = await answer();
  return { shown: callsIn(turn)[0], told: results[0], logged };
}

it("holds a result to a JSON Schema as the JSON that the model gets", async () => {
  const { told } = await outcomeOf({
    output: { type: "object", properties: { at: { type: "string" }, note: { type: "string" } } },
    handler: () => ({ at: new Date(0), note: undefined }),
  });
  expect(told).toMatchObject({ failed: false, result: { at: "1970-01-01T00:00:00.000Z" } });
});

it("tells the model to correct a key that is half a character", async () => {
  const { told } = await outcomeOf(
    { input: { type: "object", additionalProperties: false } },
    '{"\\ud83d":1}',
  );
  expect(told.result).toMatch(/arguments are invalid/);
});

it("keeps a result as text that is too deep to copy", async () => {
  const text = "[".repeat(3000) + "]".repeat(3000);
  const present = ({ output }) => ({ result: output });
  const { shown, told } = await outcomeOf({ handler: () => JSON.parse(text), present });
  expect([shown.result === text, told.result === text]).toEqual([true, true]);
});

it("logs a `present` that is async, whose rejection would end the process", async () => {
  const { shown, logged } = await outcomeOf({ present: async ({ output }) => ({ title: output.name }) });
  expect(shown.status).toBe("complete");
  expect(logged[0]).toMatchObject({ code: "hook_failed", message: expect.stringMatching(/not be async/) });
});

it.each([
  [{ code: 7, message: "no such row" }, "The tool failed: no such row"],
  [Object.create(null), "The tool failed: [object Object]"],
])("tells the model of a thrown value that is no Error (%#)", async (thrown, result) => {
  expect((await outcomeOf({ handler: () => Promise.reject(thrown) })).told.result).toBe(result);
});

it("finds no call under an id that names no turn", async () => {
  const { conversation } = await asked();
  await expect(conversation.decide({ callId: ":1", decision: "approve" })).rejects.toMatchObject({
    code: "call_not_found",
  });
});
