import { expect, it } from "vitest";
import { bo } from "../../../server-kit/src/test/fixtures.js";
import { until } from "../../../server-kit/src/test/site.js";
import { retainConversationList } from "../index.js";
import { refuse, retain, connected } from "../test/readers.js";
import { listed } from "../test/listed.js";

it("loads a page at a time, and keeps as many rows up to date", async () => {
  const { list, say, shows } = await listed(["a", "b", "c", "d", "e"], { pageSize: 2 });
  await shows("e", "d");
  await list.loadMore();
  await shows("e", "d", "c", "b");
  await say("a", "again");
  await shows("a", "e", "d", "c");
  expect(list.$hasMore.get()).toBe(true);
  await list.loadMore();
  expect([list.$conversations.get().length, list.$hasMore.get()]).toEqual([5, false]);
});

it("shows work and unread answers as they happen, over the socket of a retained conversation", async () => {
  const site = await listed([]);
  const { list, engine, upgrades } = site;
  const reader = retain(site);
  await Promise.all([connected(reader), connected(list)]);
  engine.onRun = undefined;
  const marks = (expected) => until(() => expect(list.$conversations.get()).toMatchObject([expected]));
  await reader.send({ text: "Hello" });
  await marks({ title: "Hello", status: "working", unread: false });
  (await engine.next()).say("Hi").finish();
  await marks({ status: "ready", unread: true });
  expect(await list.markRead("chat")).toBe(true);
  await marks({ unread: false });
  expect(upgrades).toHaveLength(1);
});

it("reads once more, however many changes come during a read", async () => {
  const { list, line, say, shows, openSocket } = await listed(["a"]);
  await connected(list);
  const witness = await openSocket();
  witness.subscribe({ conversationId: undefined });
  await witness.confirmed();
  const held = line.holdNextList();
  await say("b");
  await held.arrived;
  const before = line.lists.length;
  for (const id of ["c", "d", "e", "f"]) await say(id);
  await until(() => expect(witness.events().length).toBe(11));
  expect(line.lists).toHaveLength(before);
  held.release();
  await shows("f", "e", "d", "c", "b", "a");
  expect(line.lists).toHaveLength(before + 1);
});

it("asks once for what is typed in a hurry, and drops the late answer to an earlier search", async () => {
  const { list, line, shows } = await listed(["Café", "Tea"]);
  await shows("Tea", "Café");
  const held = line.holdNextList();
  list.filter({ search: "tea" });
  await held.arrived;
  for (const search of ["c", "ca", "CAFE"]) list.filter({ search });
  expect(list.$reading.get().state).toBe("loading");
  await shows("Café");
  const seen = [];
  list.$conversations.listen((rows) => seen.push(...(rows ?? []).map(({ title }) => title)));
  await held.release();
  await list.rename("Café", "Cafés");
  await shows("Cafés");
  expect(seen).not.toContain("Tea");
  expect(new Set(line.lists.map((query) => query.get("search")))).toEqual(new Set([null, "tea", "CAFE"]));
});

it("renames, archives, restores and deletes, each shown as soon as it resolves", async () => {
  const { list, titles, shows, ask } = await listed(["a", "b", "c"]);
  await shows("c", "b", "a");
  expect([await list.rename("a", " First "), titles()]).toEqual([true, ["c", "b", "First"]]);
  expect([await list.archive("b"), titles()]).toEqual([true, ["c", "First"]]);
  expect([await list.delete("c"), titles()]).toEqual([true, ["First"]]);
  list.filter({ archived: true });
  expect(titles()).toBeUndefined();
  await shows("b");
  expect([await list.restore("b"), titles()]).toEqual([true, []]);
  expect((await ask("GET /conversations")).body.conversations).toMatchObject([
    { id: "b" },
    { title: "First" },
  ]);
});

it("does not let a read from before a delete bring the row back", async () => {
  const { list, line, say, shows } = await listed(["a"]);
  await shows("a");
  const held = line.holdNextList();
  await say("b");
  await held.arrived;
  await list.delete("a");
  const seen = [];
  list.$conversations.listen((rows) => seen.push(...(rows ?? []).map(({ id }) => id)));
  await held.release();
  await say("c");
  await shows("c", "b");
  expect(seen).not.toContain("a");
});

it("names the cause of a refused change, and leaves the row", async () => {
  const { list, shows, titles } = await listed(["a"]);
  await shows("a");
  expect(await list.rename("a", " ")).toBe(false);
  expect([list.$problem.get().detail, titles()]).toEqual([expect.stringContaining("blank"), ["a"]]);
  await list.rename("a", "b");
  expect(list.$problem.get()).toBeNull();
});

it("keeps its rows when a read fails, and tries again by itself", async () => {
  const { list, line, say, shows, titles } = await listed(["a"]);
  await shows("a");
  await connected(list);
  line.next.push(refuse);
  await say("b");
  await until(() => expect(list.$reading.get()).toMatchObject({ problem: { code: "rate_limited" } }));
  expect(titles()).toEqual(["a"]);
  await shows("b", "a");
});

it("catches up with what happened while its socket was cut", async () => {
  const { list, say, shows, upgrades } = await listed(["a"]);
  await Promise.all([shows("a"), connected(list)]);
  upgrades[0].socket.destroy();
  await say("b");
  await until(() => expect(upgrades).toHaveLength(2));
  await shows("b", "a");
  await connected(list);
  await say("c");
  await shows("c", "b", "a");
});

it("wipes rows and search when the actor changes, and drops what was under way", async () => {
  let actor = "ada";
  const { list, line, say, shows } = await listed(["Ada's secret"], {}, { authenticate: () => ({ actor }) });
  await say("Bo's", "Bo's", bo);
  await shows("Ada's secret");
  const held = line.holdNextList();
  list.filter({ search: "secret" });
  await held.arrived;
  const seen = [];
  list.$conversations.listen((rows) => seen.push(rows?.map(({ title }) => title).join() ?? null));
  actor = bo.actor;
  expect(await list.delete("Bo's")).toBe(false);
  await held.release();
  await shows("Bo's");
  expect([...new Set(seen)]).toEqual([null, "Bo's"]);
  expect([list.$filter.get().search, list.$problem.get()]).toEqual(["", null]);
});

it("is emptied when access is lost", async () => {
  let context = { actor: "ada" };
  const { list, shows } = await listed(["a"], {}, { authenticate: () => context });
  await shows("a");
  context = null;
  await list.archive("a");
  await connected(list, "refused");
  expect(list.$conversations.get()).toBeNull();
});

it("refuses a page size that the server would", () => {
  expect(() => retainConversationList({ pageSize: 101 })).toThrow("from 1 to 100");
});
