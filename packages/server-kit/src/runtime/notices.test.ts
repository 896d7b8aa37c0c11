import * as v from "valibot";
import { describe, expect, it } from "vitest";
import { connected, retain } from "../../../transport/src/test/readers.js";
import { bo, manualClock, testRuntime, textsOf } from "../test/fixtures.js";
import { byBearer, startSite, until } from "../test/site.js";
import { defineTool } from "../tools/define-tool.js";

describe("a notice", () => {
  it.each([
    ["a socket", true],
    ["server-sent events", false],
  ])("reaches the store over %s, and is neither numbered nor stored", async (_, sockets) => {
    const site = await startSite({ sockets });
    const heard = [];
    const reader = retain(site, { onNotice: (notice) => heard.push(notice) });
    await connected(reader);
    const conversation = await site.open();
    const before = await conversation.read();
    const notices = [
      { kind: "export", text: "Preparing" },
      { kind: "stock", text: "Two left" },
      { kind: "export", text: "Ready", data: { rows: 3 } },
      { kind: "stock" },
    ];
    await (await site.open("chat", bo)).notify({ kind: "private", text: "For bo" });
    for (const notice of notices) await conversation.notify(notice);
    await until(() => expect(heard).toEqual(notices));
    expect(reader.$notices.get()).toEqual([notices[2]]);
    expect([await conversation.read(), reader.$snapshot.get()]).toEqual([before, before]);

    const late = [];
    await conversation.subscribe(() => {}, {
      cursor: before.cursor,
      onNotice: (notice) => late.push(notice),
    });
    await conversation.notify({ kind: "new" });
    expect(late).toEqual([{ kind: "new" }]);
  });

  it("is authorized for its sender and for each reader, and keeps its order", async () => {
    const refused = new Set<string>();
    let asked = 0;
    const { open } = testRuntime({
      scope: () => "shared",
      async authorize({ context, operation }) {
        if (operation === "read" && asked++ % 2 === 0) await new Promise(setImmediate);
        return !refused.has(`${context.actor} ${operation}`);
      },
    });
    const [conversation, bos] = [await open(), await open("chat", bo)];
    const heard = [];
    await bos.subscribe(() => {}, {
      onNotice: ({ kind }) => heard.push(kind),
      onClosed: ({ code }) => heard.push(code),
    });
    await Promise.all(["a", "b", "c"].map((kind) => conversation.notify({ kind })));
    refused.add("bo notify").add("bo read");
    await expect(bos.notify({ kind: "d" })).rejects.toMatchObject({ problem: { code: "forbidden" } });
    await expect(bos.setInterimReply(null)).rejects.toMatchObject({ problem: { code: "forbidden" } });
    await conversation.notify({ kind: "secret" });
    expect(heard).toEqual(["a", "b", "c", "forbidden"]);
  });

  it("arrives once while a subscription is being renewed, and after", async () => {
    const clock = manualClock();
    let hold;
    const site = await startSite({
      authenticate: byBearer,
      runtimeOptions: {
        clock,
        async authorize() {
          const wait = hold;
          hold = undefined;
          await wait?.();
          return true;
        },
      },
    });
    const socket = await site.openSocket();
    socket.subscribe();
    await socket.confirmed();
    const conversation = await site.open();
    await new Promise((sent) => {
      hold = () => conversation.notify({ kind: "during" }).then(sent);
      clock.advance(60_000);
    });
    await new Promise(setImmediate);
    await conversation.notify({ kind: "after" });
    await conversation.update({ title: "Done" });
    await until(() =>
      expect(socket.events().at(-1).snapshot?.title ?? socket.events().at(-1).patch?.title).toBe("Done"),
    );
    expect(socket.frames.flatMap(({ notice }) => notice?.kind ?? [])).toEqual(["during", "after"]);
  });

  it.each([
    [{ text: "Hi" }, '"kind" is missing'],
    [{ kind: "a", text: "x".repeat(2001) }, '"text" must be at most 2000'],
    [{ kind: "a", data: [] }, '"data" must be a JSON object'],
  ])("is refused with the cause when it is malformed (%#)", async (notice, cause) => {
    await expect((await testRuntime().open()).notify(notice)).rejects.toThrow(cause);
  });
});

describe("an interim reply", () => {
  async function working(options?) {
    const site = await startSite({ runtimeOptions: options });
    const reader = retain(site);
    await connected(reader);
    const conversation = await site.open();
    const { turnId } = await reader.send({ text: "Hi" });
    const run = await site.engine.next();
    async function isEverywhere(expected) {
      await until(() => expect(reader.$snapshot.get().interimReply).toEqual(expected));
      expect((await conversation.read()).interimReply).toEqual(expected);
    }
    expect(await conversation.setInterimReply({ text: "One moment" })).toBe(true);
    await isEverywhere({ turnId, text: "One moment" });
    return { ...site, reader, conversation, turnId, run, isEverywhere };
  }

  it("outlasts reasoning, gives way to the answer, and reaches neither history nor the model", async () => {
    const { conversation, reader, engine, turnId, run, isEverywhere } = await working();
    run.think("Hm");
    await until(() => expect(textsOf(reader.$snapshot.get())).toContain("Hm"));
    await isEverywhere({ turnId, text: "One moment" });
    run.say("Hello");
    await isEverywhere(null);
    expect(await conversation.setInterimReply({ text: "Late" })).toBe(false);
    run.finish();
    await reader.send({ text: "More" });
    const { request } = await engine.next();
    expect(JSON.stringify([request.history, await conversation.read()])).not.toContain("One moment");
  });

  it("goes when it is cleared, or its turn is stopped, and never lands on another turn", async () => {
    const { conversation, reader, turnId, isEverywhere } = await working();
    await conversation.setInterimReply(null);
    await isEverywhere(null);
    await conversation.setInterimReply({ turnId, text: "Again" });
    await isEverywhere({ turnId, text: "Again" });
    await conversation.cancel();
    await isEverywhere(null);
    expect(await conversation.setInterimReply({ text: "Idle" })).toBe(false);
    await reader.send({ text: "Next" });
    expect(await conversation.setInterimReply({ turnId, text: "Stale" })).toBe(false);
  });

  it("can be set by a tool, after the model's narration", async () => {
    let finish;
    const handler = async () => {
      await conversation.setInterimReply({ text: "Looking" });
      return new Promise((resolve) => (finish = resolve));
    };
    const tools = { look: defineTool({ description: "Looks.", input: v.object({}), handler }) };
    const { conversation, turnId, run, isEverywhere } = await working({ tools });
    run.say("Let me see.").call("look", {}).finish();
    await isEverywhere({ turnId, text: "Looking" });
    finish("Found");
  });
});
