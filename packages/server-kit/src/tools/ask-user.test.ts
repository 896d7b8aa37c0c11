import { expect, it } from "vitest";
import { testRuntime } from "../test/fixtures.js";
import { askUser } from "../tools.js";

const city = { id: "city", label: "Which city?" };

it.each([
  ["no question", [], "questions"],
  ["eleven questions", Array.from({ length: 11 }, (_, n) => ({ ...city, id: `q${n}` })), "questions"],
  ["one id twice", [city, city], "an id of its own"],
  ["an id that an answer cannot have", [{ ...city, id: "constructor" }], "reserved"],
  ["a blank label", [{ ...city, label: " " }], "label"],
  ["a choice without options", [{ ...city, type: "choice" }], "two or more options"],
  ["one option twice", [{ ...city, type: "choices", options: ["A", "A "] }], "all different"],
])("tells the model what is wrong with %s, and asks nobody", async (_, questions, told) => {
  const { runtime, engine } = testRuntime({ tools: { ask_user: askUser } });
  const conversation = await runtime.open({ id: "chat", context: { actor: "ada" } });
  await conversation.send({ messageId: "m1", text: "Book it" });
  (await engine.next()).call("ask_user", { questions }).finish();
  expect((await engine.next()).results).toMatchObject([
    { failed: true, result: expect.stringContaining(told) },
  ]);
});
