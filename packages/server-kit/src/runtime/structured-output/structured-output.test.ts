import { expect, test } from "vitest";
import { apiEngine } from "../../engines/api/api-engine.js";
import { stream } from "../../engines/api/test/model-server.js";
import { chat, saying } from "../../engines/api/test/protocols.js";
import { said, talkTo, talkWith } from "../../engines/api/test/talk.js";
import { demoEngine } from "../../engines/demo/demo-engine.js";
import { memoryStorage } from "../../storage/memory.js";

const object = (properties: object) => ({
  type: "object",
  additionalProperties: false,
  properties,
  required: Object.keys(properties),
});
const text = (maxLength: number) => ({ type: "string", maxLength });
const nested = (levels: number) => (levels === 1 ? text(1) : object({ a: nested(levels - 1) }));
const many = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));
const flags = (count: number) =>
  object(Object.fromEntries(many(count, (n) => [`f${n}`, { type: "boolean" }])));
const outputSchema = object({ word: text(5) });
const answering = (...chunks: string[]) =>
  talkTo(chat, [stream(saying(chat, ...chunks))], { runtime: { configuration: { outputSchema } } });
const unasked = () => apiEngine({ model: () => expect.unreachable() });

test.each([
  ["is not JSON", "Hello", "not JSON"],
  ["has a number past what JavaScript holds", '{"word":1e999}', "not JSON"],
  ["has half a character as a key", '{"word":"a","\\ud83d":1}', "half"],
  ["lacks a property", "{}", "word"],
  ["has another property", '{"word":"a","more":1}', "more"],
  ["is too long", '{"word":"abcdef"}', "too long"],
  ["has words around it", 'Here: ```json\n{"word":"a"}\n```', "not JSON"],
])("fails a turn whose answer %s, and keeps its text", async (_, answer, fault) => {
  const turn = await (await answering(answer)).ask("Hi");
  expect(turn).toMatchObject({
    status: "failed",
    error: { code: "invalid_output", detail: expect.stringContaining(fault) },
    usage: { outputTokens: 7 },
  });
  expect(said(turn)).toEqual([["assistant", answer]]);
});

test("takes a code fence off the answer, for storage and for those who watch", async () => {
  const { ask, conversation } = await answering(
    "<think>Hm.</think>",
    "```json\n",
    '{"word":',
    '"a"}',
    "\n```\n",
  );
  const events: unknown[] = [];
  await conversation.subscribe((event) => void events.push(event));
  const turn = await ask("Hi");
  expect([turn.status, said(turn).at(-1)]).toEqual(["complete", ["assistant", '{"word":"a"}']]);
  await expect.poll(() => events).toContainEqual(expect.objectContaining({ type: "turn", turn }));
});

test("keeps a conversation's schema over a restart, out of readers' sight, until null removes it", async () => {
  const runtime = { storage: memoryStorage() };
  await (await talkTo(chat, [], { runtime })).conversation.configure({ configuration: { outputSchema } });
  const { ask, conversation } = await talkTo(chat, [stream(saying(chat, "Hello"))], { runtime });
  expect((await ask("One")).error?.code).toBe("invalid_output");
  expect((await conversation.read()).configuration).toEqual({});
  await conversation.configure({ configuration: { outputSchema: null } });
  expect((await ask("Two")).status).toBe("complete");
});

test.each([
  ["eight levels", nested(8)],
  ["64 properties", flags(64)],
  ["64 large alternatives", object({ a: { anyOf: many(64, (n) => object({ [`b${n}`]: text(10_000) })) } })],
  ["numbers and nulls", object({ a: { type: ["integer", "null"], minimum: 0 }, b: { type: "null" } })],
  ["a list", object({ a: { type: "array", items: text(100), maxItems: 100, description: "Notes." } })],
])("takes a schema with %s", async (_, schema) => {
  const { conversation } = await talkWith(unasked());
  await expect(conversation.configure({ configuration: { outputSchema: schema } })).resolves.toEqual({});
});

test.each([
  ['type: "object"', text(5)],
  ['type: "object"', "{}"],
  ['cannot have "anyOf"', { ...outputSchema, anyOf: [outputSchema] }],
  ["additionalProperties: false", { ...outputSchema, additionalProperties: true }],
  ["in required", { ...outputSchema, required: [] }],
  ["in required", { ...outputSchema, required: ["other"] }],
  ['properties.a" needs a whole number as maxLength', object({ a: { type: "string" } })],
  ["as minLength", object({ a: { ...text(1), minLength: "1" } })],
  ["as maxItems", object({ a: { type: "array", items: text(1) } })],
  ['a.items" must be a JSON Schema', object({ a: { type: "array", maxItems: 1 } })],
  ["needs one of the types", object({ a: { $ref: "#" } })],
  ['cannot have "pattern"', object({ a: { ...text(1), pattern: "a" } })],
  ['anyOf.0" must have type', object({ a: { anyOf: [text(1)] } })],
  ["1 to 64", object({ a: { anyOf: many(65, () => outputSchema) } })],
  ["1 to 64", object({ a: { type: "string", enum: many(65, String) } })],
  ["must hold strings", object({ a: { type: "string", enum: [1] } })],
  ["64 properties", flags(65)],
  ["8 levels", nested(9)],
  ["65536 bytes", { ...outputSchema, description: "界".repeat(22_000) }],
  ["the limit is 64000", object({ a: text(11_000) })],
  ["the limit is 64000", object({ a: { type: "array", items: text(100), maxItems: 110 } })],
])("refuses a schema at the start and in configure, saying: %s (%#)", async (mend, schema) => {
  await expect(
    talkWith(unasked(), undefined, { configuration: { outputSchema: schema as never } }),
  ).rejects.toThrow(mend);
  const { conversation } = await talkWith(unasked());
  await expect(conversation.configure({ configuration: { outputSchema: schema } })).rejects.toMatchObject({
    code: "invalid_request",
    problem: { detail: expect.stringContaining(mend) },
  });
});

test("refuses a schema whose answer the runtime's own limit could cut off", async () => {
  const options = { configuration: { outputSchema }, limits: { outputLength: 20 } };
  await expect(talkWith(unasked(), undefined, options)).rejects.toThrow("the limit is 20");
});

test("refuses any schema for an engine without the capability", async () => {
  const { conversation } = await talkWith(demoEngine());
  expect((await conversation.read()).capabilities.structuredOutput).toBeUndefined();
  await expect(conversation.configure({ configuration: { outputSchema } })).rejects.toThrow(
    "such as apiEngine",
  );
});
