import * as v from "valibot";
import { expect, test } from "vitest";
import { stream } from "../packages/server-kit/src/engines/api/test/model-server.js";
import { protocols, saying } from "../packages/server-kit/src/engines/api/test/protocols.js";
import { statesOf } from "../packages/server-kit/src/engines/api/test/shop.js";
import { linesOf } from "../packages/server-kit/src/engines/api/test/strict.js";
import { talkTo } from "../packages/server-kit/src/engines/api/test/talk.js";
import { defineTool } from "../packages/server-kit/src/runtime.js";
import { eventsOf, expectations, hasRecordings, NO_RECORDINGS, providers } from "./test/recordings.js";

const tool = <Entries extends v.ObjectEntries>(
  entries: Entries,
  handler: (input: v.InferOutput<v.ObjectSchema<Entries, undefined>>) => unknown,
) => defineTool({ description: "What the recorded model was offered.", input: v.object(entries), handler });

const tools = {
  weather: tool({ location: v.optional(v.string(), "home") }, ({ location }) => `Fog in ${location}`),
  webSearchTool: tool({ query: v.string() }, ({ query }) => `No hits for ${query}`),
  updateIssueList: tool({}, () => "Updated"),
  write_sql: tool({ sql: v.string() }, ({ sql }) => `Saved ${sql}`),
  calculator: tool({ a: v.number(), b: v.number(), op: v.picklist(["add", "multiply"]) }, ({ a, b, op }) =>
    op === "add" ? a + b : a * b,
  ),
};

const results = {
  "chat/deepseek-tool-call.jsonl": ["Fog in San Francisco"],
  "chat/groq-tool-call.jsonl": ["Fog in home"],
  "chat/mistral-incremental-tool-call.jsonl": ["No hits for current Berlin weather"],
  "anthropic/tool-no-args.jsonl": ["Updated"],
  "responses/custom-tool.jsonl": ["Saved SELECT * FROM users WHERE age > 25"],
  "responses/reasoning-tool-rounds.jsonl": ["19", "57", "570"],
};

function responsesOf(name: string): unknown[][] {
  const responses: unknown[][] = [];
  for (const event of eventsOf(name)) {
    if (responses.length === 0 || (event as { type?: string }).type === "response.created")
      responses.push([]);
    responses.at(-1)?.push(event);
  }
  return responses;
}

test("covers every recording that has a call", ({ skip }) => {
  skip(!hasRecordings, NO_RECORDINGS);
  const names = Object.entries(expectations()).flatMap(([name, { tools }]) =>
    tools.length > 0 ? [name] : [],
  );
  expect(names.sort()).toEqual(Object.keys(results).sort());
});

test.for(Object.entries(results))(
  "runs the calls of %s through real tools",
  async ([name, expected], { skip }) => {
    skip(!hasRecordings, NO_RECORDINGS);
    const recorded = expectations()[name]!;
    const protocol = protocols.find(({ provider }) => provider === providers[name.split("/")[0]!])!;
    // Most recordings end at their call.
    const responses = [...responsesOf(name), saying(protocol, "Done.")];
    const { ask, requests, logged } = await talkTo(
      protocol,
      responses.map((events) => stream(events)),
      { runtime: { tools } },
    );
    const turn = await ask("Hello");
    const textOf = (...roles: string[]) =>
      turn.messages.flatMap(({ role, text }) => (roles.includes(role) ? [text] : [])).join("");

    expect([turn.status, logged]).toEqual(["complete", []]);
    expect(turn.messages.flatMap((message) => (message.role === "tool" ? [message.call.name] : []))).toEqual(
      recorded.tools,
    );
    expect(statesOf(turn)).toEqual(expected.map(() => "complete"));
    expect(textOf("thinking")).toBe(recorded.reasoning);
    expect([textOf("commentary"), textOf("assistant")]).toEqual(
      requests.length === responses.length ? [recorded.text, "Done."] : ["", recorded.text],
    );
    const issued = JSON.stringify(responses);
    const sent = linesOf(protocol, requests.at(-1), issued).filter((line) => line.startsWith("result: "));
    expect(sent).toEqual(expected.map((result) => `result: ${result}`));
    if (recorded.reasoning)
      expect(JSON.stringify(requests.at(-1)?.body)).toContain(JSON.stringify(recorded.reasoning));
  },
);
