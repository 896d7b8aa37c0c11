import { describe, expect, test } from "vitest";
import { calling } from "./test/calls.js";
import { stream } from "./test/model-server.js";
import { anthropic, chat, gemini, protocols, responses, saying } from "./test/protocols.js";
import { shop } from "./test/shop.js";
import { strictly } from "./test/strict.js";
import { said, talkTo } from "./test/talk.js";

const outputSchema = {
  type: "object",
  additionalProperties: false,
  properties: { mood: { type: "string", enum: ["glad", "sad"] } },
  required: ["mood"],
};
const configuration = { outputSchema, systemPrompt: "Be brief." };
const answer = '{"mood":"glad"}';
const formats = {
  compatible: ["response_format.type", "json_object"],
  openai: ["text.format.schema", outputSchema],
  anthropic: ["output_config.format.schema", outputSchema],
  google: ["generationConfig.responseMimeType", "application/json"],
} as const;

describe.each(protocols)("with the $provider client", (protocol) => {
  const [path, format] = formats[protocol.provider];
  const answers = strictly(protocol, saying(protocol, answer));

  test("asks for the schema in the provider's own way, and in words", async () => {
    const { ask, requests, conversation } = await talkTo(protocol, [answers], { runtime: { configuration } });
    const turn = await ask("How are you?");
    expect([turn.status, said(turn)]).toEqual(["complete", [["assistant", answer]]]);
    expect(requests[0]?.body).toHaveProperty(path, format);
    if (protocol === gemini)
      expect(JSON.stringify(requests[0]?.body.generationConfig)).toContain('"required":["mood"]');
    expect(JSON.stringify(requests[0]?.body)).toMatch(/Be brief\.\\n\\n[^"]*JSON Schema[^"]*\\"type/);
    expect((await conversation.read()).capabilities.structuredOutput).toBe(true);
  });

  test("lets the model call tools first, and holds only its answer to the schema", async () => {
    const { tools, ran } = shop();
    const replies = [stream(calling(protocol, { name: "order", input: { id: 1 } })), answers];
    const { ask, requests } = await talkTo(protocol, replies, { runtime: { configuration, tools } });
    const turn = await ask("How is my order?");
    expect([turn.status, said(turn).at(-1), ran]).toEqual(["complete", ["assistant", answer], ["order 1"]]);
    if (protocol === responses || protocol === anthropic)
      expect(requests[0]?.body).toHaveProperty(path, format);
    if (protocol === chat || protocol === gemini) expect(requests[0]?.body).not.toHaveProperty(path);
  });
});

test("takes the answer of an older Claude, which gives it as a call", async () => {
  const replies = [stream(calling(anthropic, { name: "json", input: { mood: "glad" } }))];
  const { ask } = await talkTo(anthropic, replies, { name: "claude-sonnet-4-0", runtime: { configuration } });
  const turn = await ask("How are you?");
  expect([turn.status, said(turn).at(-1)]).toEqual(["complete", ["assistant", answer]]);
});
