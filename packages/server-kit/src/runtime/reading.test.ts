import { describe, expect, it } from "vitest";
import { applyEvent } from "../../../transport/src/index.js";
import { memoryStorage } from "../runtime.js";
import { ada, bo, testRuntime, textsOf } from "../test/fixtures.js";

async function fill(conversation, count: number) {
  for (let n = 0; n < count; n++)
    await conversation.wait(await conversation.send({ messageId: `m${n}`, text: `${n}` }));
}

describe("reading", () => {
  it("reads an unused id as empty, and stores nothing", async () => {
    const { open, storage } = testRuntime();
    expect(await (await open()).read()).toMatchObject({ id: "chat", status: "ready", conversationLog: [] });
    expect(await storage.scopes({ limit: 5 })).toEqual([]);
  });

  it("pages back through every turn once, reading no more than a page each time", async () => {
    const inner = memoryStorage();
    let rowsRead = 0;
    const counting = (tx) => ({
      get: (...args) => tx.get(...args),
      range: (...args) => tx.range(...args).then((rows) => ((rowsRead += rows.length), rows)),
    });
    const storage = { ...inner, read: (key, body) => inner.read(key, (tx) => body(counting(tx))) };
    const { open, answerAtOnce } = testRuntime({ storage });
    answerAtOnce();
    const conversation = await open();
    await fill(conversation, 25);
    const depths = [];
    for (let beforeTurnId; beforeTurnId !== null;) {
      rowsRead = 0;
      const page = await conversation.read({ limit: 10, beforeTurnId });
      expect(rowsRead).toBeLessThanOrEqual(11);
      depths.unshift(...page.conversationLog.map(({ depth }) => depth));
      beforeTurnId = page.pagination.nextBeforeTurnId;
    }
    expect(depths).toEqual([...Array(25).keys()]);
    await expect(conversation.read({ limit: 101 })).rejects.toThrow(
      '"limit" must be a whole number from 1 to 100',
    );
  });

  it("keeps actors and workspaces apart unless the application shares a scope", async () => {
    const scope = ({ conversationId }) => (conversationId === "shared" ? "team" : undefined);
    const { open } = testRuntime({ scope });
    for (const id of ["own", "shared"]) await (await open(id)).send({ messageId: "m1", text: "Hello" });
    const seen = async (id, context) => textsOf(await (await open(id, context)).read());
    expect(await seen("own", bo)).toEqual([]);
    expect(await seen("own", { ...ada, workspace: "other" })).toEqual([]);
    expect(await seen("shared", bo)).toEqual(["Hello"]);
  });

  it("lists in pages only the rows that authorize allows", async () => {
    const authorize = ({ conversationId, operation }) => operation !== "read" || conversationId !== "c3";
    const { open, runtime } = testRuntime({ authorize });
    for (const id of ["c1", "c2", "c3", "c4"])
      await (await open(id)).send({ messageId: "m", text: `About ${id}` });
    const first = await runtime.list({ context: ada, limit: 2 });
    const second = await runtime.list({ context: ada, limit: 2, after: first.next });
    const titles = [...first.conversations, ...second.conversations].map(({ title }) => title);
    expect(titles).toEqual(["About c4", "About c2", "About c1"]);
    expect(second.next).toBeNull();
    expect((await runtime.list({ context: bo })).conversations).toEqual([]);
  });
});

describe("subscribing", () => {
  it("gives events that add up to what a read gives, and none that holds a private record", async () => {
    const { open, engine } = testRuntime({ configuration: { systemPrompt: "PRIVATE" } });
    const conversation = await open();
    const events = [];
    await conversation.subscribe((event) => events.push(event));
    const receipt = await conversation.send({ messageId: "m1", text: "Hello" });
    const run = await engine.next();
    run
      .think("a")
      .think("b")
      .say("c")
      .say("d")
      .emit({ type: "finish", memo: "PRIVATE", usage: { outputTokens: 2 } });
    await conversation.wait(receipt);
    const stored = await conversation.read();
    expect(events.reduce(applyEvent, events[0].snapshot)).toEqual(stored);
    expect(JSON.stringify([events, stored])).not.toContain("PRIVATE");
  });

  it("replays from a recent cursor, and gives a snapshot for one that it does not know", async () => {
    const { open, engine } = testRuntime();
    const conversation = await open();
    await conversation.send({ messageId: "m1", text: "Hello" });
    const before = await conversation.read();
    (await engine.next()).say("Hi");
    await expect.poll(async () => textsOf(await conversation.read())).toContain("Hi");
    const [replayed, fresh] = [[], []];
    await conversation.subscribe((event) => replayed.push(event), { cursor: before.cursor });
    await conversation.subscribe((event) => fresh.push(event), { cursor: "nonsense" });
    expect(replayed.map(({ type }) => type)).not.toContain("snapshot");
    expect(replayed.reduce(applyEvent, before)).toEqual(fresh[0].snapshot);
  });

  it("sends no further event once authorize says no", async () => {
    let revoked = false;
    const authorize = ({ context }) => context.actor === "ada" || !revoked;
    const { open } = testRuntime({ scope: () => "team", authorize });
    const [events, closed] = [[], []];
    await (
      await open("chat", bo)
    ).subscribe((event) => events.push(event), { onClosed: (p) => closed.push(p.code) });
    revoked = true;
    await (await open()).send({ messageId: "m1", text: "Secret" });
    await expect.poll(() => closed).toEqual(["forbidden"]);
    expect(JSON.stringify(events)).not.toContain("Secret");
  });
});
