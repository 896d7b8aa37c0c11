import { setTimeout as nextTask } from "node:timers/promises";
import { expect, it } from "vitest";
import { textsOf } from "../../../server-kit/src/test/fixtures.js";
import { startSite, until } from "../../../server-kit/src/test/site.js";
import { connected, interceptor, retain } from "../test/readers.js";

it("readers of one conversation share its draft, deliveries and subscription", async () => {
  const site = await startSite();
  const { request, calls } = interceptor();
  const [one, other] = [retain(site, { request }), retain(site, { request })];
  one.$draft.set("Hello");
  expect(other.$draft.get()).toBe("Hello");
  const sent = one.send({ text: "Hello" });
  expect(other.$deliveries.get()).toMatchObject([{ text: "Hello", state: "sending" }]);
  await sent;
  expect(calls.filter((call) => call === "GET /conversations/chat")).toHaveLength(1);
  expect(retain(site, { request, conversationId: "another" }).$deliveries.get()).toEqual([]);
});

it("a reader that comes back within a task keeps the draft and the socket", async () => {
  const site = await startSite();
  const first = retain(site);
  await connected(first);
  first.$draft.set("Half");
  first.release();
  const second = retain(site);
  await nextTask(5);
  expect([second.$draft.get(), second.$connection.get().state, site.upgrades.length]).toEqual([
    "Half",
    "live",
    1,
  ]);
});

it("the last release detaches, and never stops the server's work", async () => {
  const site = await startSite();
  const reader = retain(site);
  await connected(reader);
  const sends = [reader.send({ text: "One" }), reader.send({ text: "Two" })];
  reader.release();
  const [, last] = await Promise.all(sends);
  await until(() => expect(site.upgrades[0].socket.destroyed).toBe(true));
  (await site.engine.next()).say("1").finish();
  (await site.engine.next()).say("2").finish();
  const conversation = await site.open();
  await conversation.wait(last);
  expect(textsOf(await conversation.read())).toEqual(["One", "1", "Two", "2"]);
});

it("loadOlder adds a page at a time, with one request however often it is asked", async () => {
  const site = await startSite();
  site.answerAtOnce();
  const conversation = await site.open();
  for (let n = 0; n < 45; n++)
    await conversation.wait(await conversation.send({ messageId: `m${n}`, text: "Hi" }));
  const line = interceptor();
  const reader = retain(site, { request: line.request });
  await connected(reader);
  await Promise.all([reader.loadOlder(), reader.loadOlder()]);
  expect(reader.$snapshot.get().conversationLog).toHaveLength(40);
  line.down = true;
  await reader.loadOlder();
  expect(reader.$olderPage.get()).toMatchObject({ state: "failed", problem: { code: "network_error" } });
  line.down = false;
  await reader.loadOlder();
  expect(reader.$snapshot.get().conversationLog.map(({ depth }) => depth)).toEqual([...Array(45).keys()]);
  expect(line.calls.filter((call) => call === "GET /conversations/chat")).toHaveLength(3);
});

it("cancel stops the turn, and a message can follow a delete at once", async () => {
  const site = await startSite();
  const reader = retain(site);
  await reader.send({ text: "Hello" });
  const run = await site.engine.next();
  expect(await reader.cancel()).toBe(true);
  expect(run.request.signal.aborted).toBe(true);
  await reader.delete();
  expect((await reader.send({ text: "Anew" })).state).toBe("accepted");
  await until(() => expect(textsOf(reader.$snapshot.get())).toEqual(["Anew"]));
});

it("an action that fails says why in $problem", async () => {
  const site = await startSite({ runtimeOptions: { authorize: ({ operation }) => operation !== "delete" } });
  const reader = retain(site);
  expect(await reader.delete()).toBe(false);
  expect(reader.$problem.get().code).toBe("forbidden");
});

it("draftWhileLoading lets a person type before there is a snapshot", async () => {
  const site = await startSite();
  const [plain, eager] = [retain(site), retain(site, { draftWhileLoading: true })];
  eager.$draft.set("Early");
  expect([plain.$canDraft.get(), eager.$canDraft.get(), eager.$canSend.get()]).toEqual([false, true, false]);
  await connected(plain);
  expect([plain.$canDraft.get(), plain.$canSend.get(), plain.$draft.get()]).toEqual([true, true, "Early"]);
});

it("onEvent hears each event after it has been applied", async () => {
  const site = await startSite();
  site.answerAtOnce();
  const heard = [];
  const reader = retain(site, {
    onEvent: (event) => heard.push([event.cursor, reader.$snapshot.get().cursor]),
  });
  await connected(reader);
  await reader.send({ text: "Hello" });
  await until(() => expect(reader.$snapshot.get().conversationLog[0].status).toBe("complete"));
  expect(heard.length).toBeGreaterThan(2);
  for (const [cursor, applied] of heard) expect(applied).toBe(cursor);
});
