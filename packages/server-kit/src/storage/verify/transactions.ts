import { expectSame, get, idsIn, idsOf, key, pause, put, type Rules } from "./rule.js";

/** Long enough for a storage with no isolation to show it. A sound one may wait, or give the old state. */
const OVERLAP_MS = 50;

export const transactionRules: Rules = {
  async "gives a body the time, and gives back its result"(storage) {
    const written = await storage.write(key, async (tx) => tx.now);
    const read = await storage.read(key, async (tx) => tx.now);
    // Seconds since 1970 stay far below this.
    expectSame([written > 1e12, read > 1e12], [true, true], "whether now is in milliseconds since 1970");
  },

  async "shows a write its own changes"(storage) {
    for (const id of "abcd") await put(storage, id, "old");
    await storage.write(key, async (tx) => {
      await tx.delete("items", "a");
      await tx.delete("items", "b");
      await tx.put("items", "e", "new");
      await tx.put("items", "d", "new");
      expectSame([await tx.get("items", "a"), await tx.get("items", "d")], [undefined, "new"], "get");
      expectSame(await tx.range("items", { limit: 1 }), [{ id: "c", value: "old" }], "the first record");
      expectSame(idsOf(await tx.range("items", { reverse: true, before: "e" })), ["d", "c"], "range");
    });
  },

  async "keeps nothing of a write that throws, and passes its error on"(storage) {
    await put(storage, "a", "kept");
    const failure = new Error("The body failed.");
    const thrown = await storage
      .write(key, async (tx) => {
        await tx.removeKey();
        await tx.put("items", "b", "lost");
        await tx.setListing({ sortKey: 1, summary: null, dueAt: 1 });
        throw failure;
      })
      .catch((error: unknown) => error);
    expectSame(thrown === failure, true, "whether write rejected with the body's own error");
    expectSame(await idsIn(storage), ["a"], "the records");
    expectSame([await storage.list(key.scope, { limit: 1 }), await storage.due(2)], [[], []], "list and due");
    await put(storage, "a", "written afterwards");
  },

  async "keeps a write that ran beside one that failed"(storage) {
    const other = { ...key, id: "other" };
    const failing = storage.write(other, async (tx) => {
      await tx.put("items", "a", "lost");
      throw new Error("The body failed.");
    });
    await Promise.all([failing.catch(() => {}), put(storage, "a", "kept")]);
    expectSame([await get(storage, "a"), await get(storage, "a", other)], ["kept", undefined], "the records");
  },

  async "runs the writes of one key one at a time"(storage) {
    const increment = (): Promise<void> =>
      storage.write({ ...key }, async (tx) => {
        const count = Number((await tx.get("items", "count")) ?? 0);
        await pause(1);
        await tx.put("items", "count", count + 1);
      });
    await Promise.all(Array.from({ length: 20 }, increment));
    expectSame(await get(storage, "count"), 20, "the count after 20 increments");
  },

  async "hides a write until it commits"(storage) {
    await put(storage, "a", "old");
    let seen: Promise<unknown> | undefined;
    const failing = storage.write(key, async (tx) => {
      await tx.put("items", "a", "never committed");
      seen = get(storage, "a");
      await Promise.race([seen, pause(OVERLAP_MS)]);
      throw new Error("The body failed.");
    });
    await failing.catch(() => {});
    expectSame(await seen, "old", "a read during the write");
  },

  async "keeps a read's view steady while a write goes on"(storage) {
    await put(storage, "a", "old");
    let writing: Promise<void> | undefined;
    const views = await storage.read(key, async (tx) => {
      const first = await tx.get("items", "a");
      writing = put(storage, "a", "new");
      await Promise.race([writing, pause(OVERLAP_MS)]);
      return [first, await tx.get("items", "a")];
    });
    await writing;
    expectSame(views, ["old", "old"], "two gets in one read");
    expectSame(await get(storage, "a"), "new", "the next read");
  },

  async "removes one key's records and listing, and keeps what is put afterwards"(storage) {
    const other = { ...key, id: "key2" };
    await put(storage, "a", "kept", other);
    await storage.write(key, async (tx) => {
      await tx.put("items", "a", "committed");
      await tx.put("others", "a", "committed");
      await tx.setListing({ sortKey: 1, summary: null, dueAt: 1 });
    });
    await storage.write(key, async (tx) => {
      await tx.put("items", "b", "before");
      await tx.removeKey();
      expectSame([await tx.get("items", "a"), await tx.range("others")], [undefined, []], "inside the write");
      await tx.put("items", "c", "afterwards");
    });
    expectSame(await idsIn(storage), ["c"], "the records");
    expectSame(await storage.read(key, (tx) => tx.range("others")), [], "another collection");
    expectSame([await storage.list(key.scope, { limit: 1 }), await storage.due(2)], [[], []], "list and due");
    expectSame(await get(storage, "a", other), "kept", "another key");
  },
};
