import Database from "libsql";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { sqliteStorage } from "./sqlite.js";
import { closedAfterTest, temporaryFolder } from "./test/folders.js";
import { get, put } from "./verify/rule.js";

const newFile = () => join(temporaryFolder(), "assistant.db");

function execute(file: string, sql: string): void {
  const database = new Database(file);
  database.exec(sql);
  database.close();
}

function watchExec() {
  const exec = vi.spyOn(Database.prototype, "exec");
  onTestFinished(() => exec.mockRestore());
  return exec;
}

it("syncs a write-ahead log at every commit", async () => {
  const exec = watchExec();
  await put(closedAfterTest(sqliteStorage({ file: newFile() })), "a", 1);
  const connection = exec.mock.contexts.at(-1) as Database.Database;
  expect(connection.pragma("journal_mode")).toEqual([{ journal_mode: "wal" }]);
  expect(connection.pragma("synchronous")).toEqual([{ synchronous: 2 }]);
});

it("saves a hundred conversations' simultaneous writes in one commit", async () => {
  const storage = closedAfterTest(sqliteStorage({ file: newFile() }));
  const exec = watchExec();
  const keys = Array.from({ length: 100 }, (_, n) => ({ scope: "scope", id: String(n) }));
  await Promise.all(keys.map((at) => put(storage, "a", at.id, at)));
  expect(exec.mock.calls.filter(([sql]) => sql === "COMMIT")).toHaveLength(1);
  for (const at of keys) expect(await get(storage, "a", at)).toBe(at.id);
});

it("keeps nothing of a commit that fills the disk, and works again once there is room", async () => {
  const exec = watchExec();
  const storage = closedAfterTest(sqliteStorage({ file: newFile() }));
  await put(storage, "a", "kept");
  const connection = exec.mock.contexts.at(-1) as Database.Database;
  connection.exec("PRAGMA max_page_count = 20");
  const other = { scope: "scope", id: "other" };
  const results = await Promise.allSettled([put(storage, "a", 1, other), put(storage, "a", "x".repeat(1e6))]);
  expect(results).toMatchObject([{ reason: { code: "SQLITE_FULL" } }, { reason: { code: "SQLITE_FULL" } }]);
  expect([await get(storage, "a"), await get(storage, "a", other)]).toEqual(["kept", undefined]);
  connection.exec("PRAGMA max_page_count = 10000");
  await put(storage, "a", "x".repeat(1e6));
  expect(await get(storage, "a")).toHaveLength(1e6);
});

it("can be backed up by another connection while it runs", async () => {
  const [file, backup] = [newFile(), newFile()];
  await put(closedAfterTest(sqliteStorage({ file })), "a", "backed up");
  execute(file, `VACUUM INTO '${backup}'`);
  expect(await get(closedAfterTest(sqliteStorage({ file: backup })), "a")).toBe("backed up");
});

it("refuses a newer format, and changes no byte of it", () => {
  const file = newFile();
  execute(file, "CREATE TABLE assistant_format (format); INSERT INTO assistant_format VALUES (2)");
  const before = readFileSync(file);
  // Twice, because a refusal must not keep the lock.
  expect(() => sqliteStorage({ file })).toThrow("format 2; this version reads up to 1");
  expect(() => sqliteStorage({ file })).toThrow(expect.objectContaining({ code: "format_too_new" }));
  expect(readFileSync(file).equals(before)).toBe(true);
});

it("refuses a file that is not a database, and leaves it alone", () => {
  const file = newFile();
  const notes = "These are somebody's notes.\n".repeat(100);
  writeFileSync(file, notes);
  expect(() => sqliteStorage({ file })).toThrow(`${file} is damaged (file is not a database)`);
  expect(readFileSync(file, "utf8")).toBe(notes);
});

it("asks for a path when it has none", () => {
  for (const options of [undefined, {}, { file: "" }, { file: ":memory:" }, "assistant.db"]) {
    expect(() => sqliteStorage(options as never)).toThrow("sqliteStorage needs a path");
  }
});
