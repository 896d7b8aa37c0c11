import * as v from "valibot";
import { expect, it } from "vitest";
import { defineTool } from "../runtime.js";
import { asked, call, callsIn, notingTool, offeredIn, waitingOn } from "../test/calls.js";

const policies = {
  authorize: (allows) => ({ authorize: ({ operation, tool }) => operation !== "tool" || allows(tool) }),
  toolPolicy: (allows) => ({ toolPolicy: ({ name }) => allows(name) }),
};

it.each(Object.entries(policies))(
  "lets %s filter the offer, and asks it again before a run",
  async (_, policy) => {
    const allowed = new Set(["look", "refund"]);
    const [look, refund, erase] = [notingTool(), notingTool(), notingTool()];
    const tools = { look: look.tool, refund: refund.tool, erase: erase.tool };
    const { run, answer } = await asked({ tools, ...policy((name) => allowed.has(name)) });
    expect(offeredIn(run)).toEqual(["look", "refund"]);
    allowed.delete("refund");
    for (const name of ["look", "refund", "erase", "constructor"]) call(run, name);
    run.finish();
    const { turn } = await answer();
    expect([look, refund, erase].map(({ runs }) => runs.length)).toEqual([1, 0, 0]);
    expect(callsIn(turn).map(({ error }) => error?.code)).toEqual([
      undefined,
      ...Array(3).fill("tool_not_offered"),
    ]);
  },
);

it("goes on without a source that fails, and lets none stand in for a tool of the application's", async () => {
  const [own, other] = [notingTool(), notingTool()];
  const tools = {
    down: { list: () => Promise.reject(new Error("refused")) },
    shop: { list: () => ({ refund: other.tool, stock: other.tool }) },
    refund: own.tool,
  };
  const { run, answer, logged } = await asked({ tools });
  expect(offeredIn(run)).toEqual(["stock", "refund"]);
  call(run, "refund").finish();
  await answer();
  expect([own.runs.length, other.runs.length]).toEqual([1, 0]);
  expect(logged.map(({ code }) => code)).toEqual(["tools_unavailable", "tools_unavailable"]);
});

it("does not run one source's tool on an approval of another's", async () => {
  const [first, second] = [notingTool({ approval: "always" }), notingTool()];
  let listed = { erase: first.tool };
  const tools = { drafts: { list: () => listed }, orders: { list: () => ({ erase: second.tool }) } };
  const { conversation, callId, answer } = await waitingOn("erase", { tools });
  listed = {};
  await conversation.decide({ callId, decision: "approve" });
  expect(callsIn((await answer()).turn)).toMatchObject([{ error: { code: "tool_not_offered" } }]);
  expect(second.runs).toEqual([]);
});

function manyTools(count) {
  const input = v.object({ id: v.pipe(v.string(), v.description("The record's id, as the list shows it.")) });
  const toolOf = (n) => defineTool({ description: `Reads a record of kind ${n}.`, input, handler: () => n });
  return Object.fromEntries(Array.from({ length: count }, (_, n) => [`read_kind_${n}`, toolOf(n)]));
}

it("offers a search in place of 500 tools, and then what it finds, in later turns too", async () => {
  const { tool, runs } = notingTool({ description: "Pays an order's money back." });
  const tools = { ...manyTools(499), refundOrder: tool };
  const { run, engine, answer, conversation } = await asked({ tools });
  expect(offeredIn(run)).toEqual(["search_tools"]);
  expect(JSON.stringify(run.request.tools).length).toBeLessThan(500);
  call(run, "search_tools", { query: "refund" }).finish();
  const second = await engine.next();
  expect(offeredIn(second)).toEqual(["refundOrder", "search_tools"]);
  call(second, "refundOrder").finish();
  await answer();
  expect(runs).toHaveLength(1);
  await conversation.send({ messageId: "m2", text: "And the other" });
  expect(offeredIn(await engine.next())).toEqual(["refundOrder", "search_tools"]);
});

it("keeps the offer small however much is searched for, and finds nothing that a policy hides", async () => {
  const { run, engine } = await asked({
    tools: manyTools(500),
    toolPolicy: ({ name }) => name !== "read_kind_0",
  });
  for (let n = 0; n < 30; n++) call(run, "search_tools", { query: `read_kind_${(29 - n) * 10}` });
  run.finish();
  const offered = offeredIn(await engine.next());
  expect(offered).toHaveLength(41);
  expect(offered).toContain("read_kind_10");
  expect(offered).not.toContain("read_kind_0");
});

it("lets a tool say how it is loaded, whatever their number", async () => {
  const always = notingTool({ load: "always" }).tool;
  const rarely = notingTool({ load: "search" }).tool;
  expect(offeredIn((await asked({ tools: { ...manyTools(41), always } })).run)).toEqual([
    "always",
    "search_tools",
  ]);
  expect(offeredIn((await asked({ tools: { ...manyTools(1), rarely } })).run)).toEqual([
    "read_kind_0",
    "search_tools",
  ]);
});
