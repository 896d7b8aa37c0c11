import * as v from "valibot";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { defineTool } from "../../../server-kit/src/runtime.js";
import { startSite, until } from "../../../server-kit/src/test/site.js";
import { thisPage } from "../client/page.js";
import { retainPageTools, type PageTools, type RetainOptions } from "../index.js";
import { connected, retain } from "../test/readers.js";

const tools = {
  measure: defineTool({
    description: "Measures.",
    placement: "page",
    input: v.object({ what: v.string() }),
    output: v.object({ width: v.number() }),
  }),
  print: defineTool({ description: "Prints.", placement: "page", approval: "always", input: v.object({}) }),
};

async function start() {
  const site = await startSite({ runtimeOptions: { tools, scope: () => "shared" } });
  /** Each has a connection of its own, as a tab does. */
  async function tab(pageTools: PageTools = {}, options: RetainOptions = {}) {
    const reader = retain(site, { getToken: () => "key-ada", ...options });
    await connected(reader);
    const { release } = retainPageTools(reader, pageTools);
    onTestFinished(release);
    return { reader, release };
  }
  const { reader } = await tab();
  const lastCall = () => reader.$snapshot.get().conversationLog.at(-1).messages.at(-1).call;
  return {
    reader,
    tab,
    async ask(name = "measure") {
      await reader.send({ text: "Go" });
      (await site.engine.next()).call(name, name === "measure" ? { what: "desk" } : {}).finish();
    },
    waiting: () => until(() => (expect(lastCall().status).toBe("waiting"), lastCall())),
    outcome: async () => (await site.engine.next()).results[0],
  };
}

/** A `request` that notes each claim and result, and lets `stand` answer in its place. */
function watching(stand = (_step: string, _count: number, pass: () => Promise<Response>) => pass()) {
  const steps: string[] = [];
  async function request(url: string, init: RequestInit) {
    const step = /\/(claim|result)$/.exec(url)?.[1];
    if (!step) return fetch(url, init);
    const response = await stand(step, steps.filter((one) => one === step).length, () =>
      fetch(url, init),
    ).finally(() => steps.push(step));
    return response;
  }
  return { steps, request };
}

describe("a page tool", () => {
  it("runs in one of three tabs, and the others show no problem", async () => {
    const { tab, ask, outcome } = await start();
    const line = watching();
    const measure = vi.fn(async () => {
      await until(() => expect(line.steps).toHaveLength(3));
      return { width: 120 };
    });
    const tabs = await Promise.all([1, 2, 3].map(() => tab({ measure }, { request: line.request })));
    await ask();
    expect(await outcome()).toMatchObject({ result: { width: 120 }, failed: false });
    expect(measure.mock.calls).toEqual([
      [{ what: "desk" }, expect.objectContaining({ callId: expect.any(String) })],
    ]);
    expect(tabs.map(({ reader }) => reader.$problem.get())).toEqual([null, null, null]);
  });

  it("waits for a page of the sender that has it", async () => {
    const { tab, ask, waiting, outcome } = await start();
    const line = watching();
    const other = vi.fn();
    const bo = await tab({ measure: other }, { getToken: () => "key-bo", request: line.request });
    (await tab({ measure: other })).release();
    await tab({ print: other });
    await ask();
    await waiting();
    await until(() => expect(line.steps).toEqual(["claim"]));
    await tab({ measure: () => ({ width: 1 }) });
    expect((await outcome()).result).toEqual({ width: 1 });
    expect(other).not.toHaveBeenCalled();
    expect(bo.reader.$problem.get()).toBeNull();
  });

  it("runs once though the answer to its claim, and then its result, are lost", async () => {
    const { tab, ask, outcome } = await start();
    const line = watching(async (step, count, pass) => {
      if (count > 0) return pass();
      if (step === "claim") await pass();
      throw new TypeError("fetch failed");
    });
    const measure = vi.fn(() => ({ width: 2 }));
    await tab({ measure }, { request: line.request });
    await ask();
    expect((await outcome()).result).toEqual({ width: 2 });
    expect(measure).toHaveBeenCalledOnce();
    await until(() => expect(line.steps).toEqual(["claim", "claim", "result", "result"]));
  });

  it.each([
    ["throws", () => Promise.reject(new Error("No desk. ".repeat(999))), "No desk."],
    ["breaks its schema", () => ({ width: "wide" }), "unusable"],
    ["returns no JSON", () => ({ width: 1n }), "unusable"],
    ["returns more than a request holds", () => ({ width: 1, more: "x".repeat(1_100_000) }), "unusable"],
  ])("tells the model when it %s", async (_, measure, told) => {
    const { tab, ask, outcome } = await start();
    await tab({ measure });
    await ask();
    expect(await outcome()).toMatchObject({ failed: true, result: expect.stringContaining(told) });
  });

  it("has its signal aborted by Stop", async () => {
    const { reader, tab, ask } = await start();
    let signal: AbortSignal;
    await tab({ measure: (_, call) => new Promise(() => (signal = call.signal)) });
    await ask();
    await until(() => expect(signal.aborted).toBe(false));
    await reader.cancel();
    await until(() => expect(signal.aborted).toBe(true));
  });

  it("still reports when it is released while it runs", async () => {
    const { tab, ask, outcome } = await start();
    const held = await tab({ measure: () => (held.release(), held.reader.release(), { width: 3 }) });
    await ask();
    expect((await outcome()).result).toEqual({ width: 3 });
  });

  it("is left to a visible tab at first", async () => {
    const { tab, ask, waiting, outcome } = await start();
    const page = thisPage();
    const { after } = page;
    const pauses: (() => void)[] = [];
    const spies = [
      vi.spyOn(page, "isHidden").mockReturnValue(true),
      vi
        .spyOn(page, "after")
        .mockImplementation((ms, due) => (ms === 1000 ? (pauses.push(due), () => {}) : after(ms, due))),
    ];
    onTestFinished(() => spies.forEach((spy) => spy.mockRestore()));
    await tab({ measure: () => ({ width: 4 }) });
    await ask();
    await until(() => expect(pauses).toHaveLength(1));
    await waiting();
    pauses[0]();
    expect((await outcome()).result).toEqual({ width: 4 });
  });

  it("that needs approval runs after it, and a contrary decision is reported", async () => {
    const { reader, tab, ask, waiting, outcome } = await start();
    const print = vi.fn();
    await tab({ print });
    await ask("print");
    const { callId } = await waiting();
    expect(print).not.toHaveBeenCalled();
    expect(await reader.decide({ callId, decision: "approve" })).toBe(true);
    expect(await outcome()).toMatchObject({ result: null, failed: false });
    expect(await reader.decide({ callId, decision: "deny" })).toBe(false);
    expect(reader.$problem.get().code).toBe("call_settled");
  });

  it("must be a function", async () => {
    const { reader } = await start();
    expect(() => retainPageTools(reader, { measure: {} as never })).toThrow('"measure" must be a function');
  });
});
