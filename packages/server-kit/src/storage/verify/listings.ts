import type { Storage, StorageKey } from "../contract.js";
import { expectSame, idsOf, key, ORDERED_IDS, put, type Rules } from "./rule.js";

function list(storage: Storage, at: StorageKey, sortKey: number, dueAt: number | null = null): Promise<void> {
  return storage.write(at, (tx) => tx.setListing({ sortKey, summary: { title: at.id }, dueAt }));
}

export const listingRules: Rules = {
  async "lists only a scope's own listed keys, each as it was last set"(storage) {
    const time = 1_800_000_000_123;
    await list(storage, key, 1);
    await list(storage, key, time, time + 1);
    await put(storage, "a", "a write that leaves the listing alone");
    await put(storage, "a", "unlisted", { ...key, id: "unlisted" });
    await list(storage, { scope: "scope2", id: "foreign" }, 2);
    const row = { id: key.id, sortKey: time, summary: { title: key.id }, dueAt: time + 1 };
    expectSame(await storage.list(key.scope, { limit: 10 }), [row], "list");
  },

  async "pages a list by descending sortKey and id, with no row missed or repeated"(storage) {
    const { scope } = key;
    await list(storage, { scope, id: "oldest" }, 9);
    await list(storage, { scope, id: "newest" }, 100);
    for (const id of ORDERED_IDS) await list(storage, { scope, id }, 10);
    const expected = ["newest", ...ORDERED_IDS.toReversed(), "oldest"];
    let after: { sortKey: number; id: string } | undefined;
    for (let start = 0; start <= expected.length + 1; start += 2) {
      const page = await storage.list(scope, { limit: 2, after });
      expectSame(idsOf(page), expected.slice(start, start + 2), `the page from row ${start}`);
      after = page.at(-1);
    }
  },

  async "pages the scopes that hold anything, in order"(storage) {
    for (const scope of ORDERED_IDS.toReversed()) await put(storage, "a", 1, { scope, id: "one" });
    await list(storage, { scope: "a", id: "two" }, 1);
    expectSame(await storage.scopes({ limit: 20 }), ORDERED_IDS, "all scopes");
    expectSame(await storage.scopes({ limit: 2, after: "9" }), ["B", "a"], "a page");
    await storage.write({ scope: "B", id: "one" }, (tx) => tx.delete("items", "a"));
    await storage.write({ scope: "a", id: "one" }, (tx) => tx.removeKey());
    await storage.write({ scope: "a b", id: "one" }, (tx) => tx.removeKey());
    expectSame(await storage.scopes({ limit: 2, after: "9" }), ["a", "ab"], "after two were emptied");
  },

  async "finds the keys that are due, earliest first"(storage) {
    const at = (id: string): StorageKey => ({ scope: `scope of ${id}`, id });
    const times = { exact: 100, never: null, early: 20, late: 101, zero: 0, cleared: 5 };
    for (const [id, dueAt] of Object.entries(times)) await list(storage, at(id), 1, dueAt);
    await list(storage, at("cleared"), 1, null);
    expectSame(await storage.due(100), [at("zero"), at("early"), at("exact")], "due");
  },
};
