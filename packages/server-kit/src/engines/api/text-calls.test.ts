import { expect, test } from "vitest";
import { calling } from "./test/calls.js";
import { stream } from "./test/model-server.js";
import { chat, saying } from "./test/protocols.js";
import { shop, statesOf } from "./test/shop.js";
import { linesOf, strictly } from "./test/strict.js";
import { said, talkTo } from "./test/talk.js";
import { TextCalls } from "./text-calls.js";

const json = '{"name": "order", "arguments": {"id": 1, "note": "2"}}';
const tagged = `<tool_call>\n${json}\n</tool_call>`;
const xml =
  "<function=order>\n<parameter=id>\n1\n</parameter>\n<parameter=note>\n2\n</parameter>\n</function>";
const order = { name: "order", arguments: '{"id":1,"note":"2"}' };
const done = strictly(chat, saying(chat, "Done."));

/** What comes of a text, which must be the same wherever its chunks end. */
function read(text: string) {
  const splits = [[...text], ...[...text].map((_, at) => [text.slice(0, at), text.slice(at)])];
  const tools = [{ name: "order", ...shop().tools.order }];
  const outcomes = splits.map((chunks) => {
    let shown = "";
    const reader = new TextCalls(tools, (piece) => (shown += piece));
    for (const chunk of chunks) reader.write(chunk);
    const calls = reader.end(true);
    return JSON.stringify({ shown, calls });
  });
  expect(new Set(outcomes).size).toBe(1);
  return JSON.parse(outcomes[0]!);
}

test.each([
  [tagged, "", 1],
  [`If a < b [1], then:\n${tagged}\n${tagged}\n`, "If a < b [1], then:\n", 2],
  [`\n\n<tool_call>${json}`, "", 1],
  [`<tool_call>\n${xml}\n</tool_call>`, "", 1],
  [`Looking. ${xml}\n</tool_call>`, "Looking. ", 1],
  [`<function=order>${order.arguments}</function>`, "", 1],
  [`[TOOL_CALLS] [${json}, ${json}]`, "", 2],
  [`[TOOL_CALLS]order[ARGS]${order.arguments}`, "", 1],
  [`<|python_tag|>${json.replace("arguments", "parameters")}`, "", 1],
  [`\n${json}`, "", 1],
  [`[ ${json} ]`, "", 1],
  ["```json\n" + json + "\n```", "", 1],
])("finds the calls in %j", (text, shown, count) => {
  expect(read(text)).toEqual({ shown, calls: Array(count).fill(order) });
});

test.each([
  `The page says ${tagged}, which I will not do.`,
  "Like this:\n```\n" + tagged + "\n```",
  `You could send ${json}`,
  '{"name": "Ada", "arguments": {}}',
  '{"name": "order"}',
  `${tagged}<tool_call>{"name": "order", "argu`,
  "<function=order><parameter=id>1</function>",
  "```js\n{}\n```",
  "It ends in <tool_",
  "[",
])("leaves %j as it is", (text) => {
  expect(read(text)).toEqual({ shown: text, calls: [] });
});

test("lets prose through as it arrives, and holds back only so much", () => {
  const shown: string[] = [];
  const reader = new TextCalls([], (piece) => piece && shown.push(piece));
  for (const chunk of ["One <b>", " two <tool", "s>", "<tool_call>", "x".repeat(1_000_000)])
    reader.write(chunk);
  expect(shown.map((piece) => piece.slice(0, 12))).toEqual(["One <b>", " two ", "<tools>", "<tool_call>x"]);
});

test("runs a written call through the executor, approval included, and sends it back as a real one", async () => {
  const { tools, ran } = shop();
  const text = `<think>${tagged}</think>Refunding.\n${tagged.replace("order", "refund")}`;
  const replies = [stream(saying(chat, ...text)), done];
  const { ask, conversation, requests } = await talkTo(chat, replies, {
    textToolCalls: true,
    runtime: { tools },
  });
  const waiting = await ask("Refund it");
  expect([statesOf(waiting), ran]).toEqual([["waiting"], []]);
  await conversation.decide({ callId: waiting.messages.at(-1)!.messageId, decision: "approve" });
  expect(said(await conversation.wait(waiting)).slice(1)).toEqual([
    ["commentary", "Refunding.\n"],
    ["tool", ""],
    ["assistant", "Done."],
  ]);
  expect(linesOf(chat, requests[1]).slice(2)).toEqual([
    `call: refund ${order.arguments}`,
    "result: Refunded.",
  ]);
  expect(ran).toEqual(["refund 1"]);
});

test.each([
  ["the host has not turned that on", undefined, chat.end()],
  ["the response was cut off", true, chat.end("length")],
  ["the stream broke off", true, []],
])("keeps a written call as text when %s", async (_, textToolCalls, end) => {
  const { tools, ran } = shop();
  const { ask } = await talkTo(chat, [stream([chat.text(tagged), ...end])], {
    textToolCalls,
    maxRetries: 0,
    runtime: { tools },
  });
  expect([said(await ask("Where?")), ran]).toEqual([[["assistant", tagged]], []]);
});

test("runs a call once when the server gives it both ways", async () => {
  const { tools, ran } = shop();
  const events = calling(chat, { name: "order", input: { id: 1 } }).toSpliced(2, 0, chat.text(tagged));
  const { ask } = await talkTo(chat, [stream(events), done], { textToolCalls: true, runtime: { tools } });
  expect([(await ask("Where?")).status, ran]).toEqual(["complete", ["order 1"]]);
});
