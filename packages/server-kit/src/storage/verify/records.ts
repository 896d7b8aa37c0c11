import type { Json } from "../../../../transport/src/protocol/json.js";
import type { Range } from "../contract.js";
import { AWKWARD_TEXT, expectSame, get, idsIn, key, ORDERED_IDS, put, type Rules } from "./rule.js";

export const recordRules: Rules = {
  async "reads an unused key as empty, and stores nothing for it"(storage) {
    expectSame(await get(storage, "a"), undefined, "get");
    expectSame(await idsIn(storage), [], "range");
    await storage.write(key, async () => {});
    expectSame(await storage.scopes({ limit: 10 }), [], "scopes");
  },

  async "keeps every kind of JSON value"(storage) {
    const odd = JSON.parse('{"__proto__":{"a":1}}') as Json;
    const values = [null, false, true, 0, -1.5, 2 ** 53 - 1, "", "null", "007", [], {}, [[{ a: null }]], odd];
    for (const value of [...values, "long ".repeat(100_000)]) {
      await put(storage, "a", value);
      expectSame(await get(storage, "a"), value, "get");
    }
  },

  async "keeps every code unit of text"(storage) {
    const value = { [AWKWARD_TEXT]: AWKWARD_TEXT };
    await storage.write(key, async (tx) => {
      await tx.put("items", "a", AWKWARD_TEXT);
      await tx.put("others", "a", value);
      await tx.setListing({ sortKey: 1, summary: value, dueAt: null });
    });
    expectSame(await get(storage, "a"), AWKWARD_TEXT, "get");
    expectSame(await storage.read(key, (tx) => tx.range("others")), [{ id: "a", value }], "range");
    expectSame((await storage.list(key.scope, { limit: 1 }))[0]?.summary, value, "a listing's summary");
  },

  async "takes and gives copies"(storage) {
    await storage.write(key, async (tx) => {
      const value = ["kept"];
      await tx.put("items", "a", value);
      await tx.setListing({ sortKey: 1, summary: value, dueAt: null });
      value.push("changed after put");
    });
    const summary = async (): Promise<unknown> => (await storage.list(key.scope, { limit: 1 }))[0]?.summary;
    const [row] = await storage.read(key, (tx) => tx.range("items"));
    for (const given of [await get(storage, "a"), row?.value, await summary()]) {
      if (Array.isArray(given) && !Object.isFrozen(given)) given.push("changed after reading");
    }
    expectSame(
      [await get(storage, "a"), await summary()],
      [["kept"], ["kept"]],
      "the record and the summary",
    );
  },

  async "keeps scopes, keys, collections and ids apart"(storage) {
    const long = "x".repeat(400);
    const names = ["a", "A", "a ", "é", "e\u0301", "a%", "a_", "..", "__proto__", `${long}1`, `${long}2`];
    const places = [
      ...names.flatMap((name) => [0, 1, 2, 3].map((at) => ["p", "p", "p", "p"].with(at, name))),
      // These meet where names are joined with a separator.
      ...["", "/", ":", "|"].flatMap((mark) =>
        [0, 1, 2, 3].map((at) => ["q", "q", "q", "q"].with(at, `q${mark}q`)),
      ),
    ] as [string, string, string, string][];
    await Promise.all(
      places.map(([scope, id, collection, record], n) =>
        storage.write({ scope, id }, (tx) => tx.put(collection, record, n)),
      ),
    );
    for (const [n, [scope, id, collection, record]] of places.entries()) {
      const value = await storage.read({ scope, id }, (tx) => tx.get(collection, record));
      expectSame(value, n, `the record at ${JSON.stringify(places[n]).slice(0, 80)}`);
    }
  },

  async "deletes one record, and ignores one that is absent"(storage) {
    await put(storage, "a", 1);
    await put(storage, "b", 2);
    await storage.write(key, async (tx) => {
      await tx.delete("items", "a");
      await tx.delete("others", "b");
    });
    expectSame([await get(storage, "a"), await idsIn(storage)], [undefined, ["b"]], "what is left");
  },

  async "orders a range by code point"(storage) {
    for (const id of ORDERED_IDS.toReversed()) await put(storage, id, id);
    expectSame(await idsIn(storage), ORDERED_IDS, "forwards");
    expectSame(await idsIn(storage, { reverse: true }), ORDERED_IDS.toReversed(), "backwards");
    expectSame(await idsIn(storage, { after: "\uff5e" }), ["😀"], "after U+FF5E");
  },

  async "leaves out both bounds of a range, and limits it from the end where it starts"(storage) {
    await storage.write(key, async (tx) => {
      for (const id of "abcde") await tx.put("items", id, id);
      await tx.put("items2", "c2", "another collection");
    });
    const cases: [Range, string][] = [
      [{ after: "b" }, "cde"],
      [{ before: "d" }, "abc"],
      [{ after: "a", before: "e", reverse: true }, "dcb"],
      [{ after: "bb", before: "dd" }, "cd"],
      [{ after: "d", before: "b" }, ""],
      [{ after: "a", limit: 2 }, "bc"],
      [{ before: "e", limit: 2, reverse: true }, "dc"],
      [{ limit: 0 }, ""],
      [{ limit: 9 }, "abcde"],
    ];
    for (const [range, ids] of cases)
      expectSame(await idsIn(storage, range), [...ids], JSON.stringify(range));
  },
};
