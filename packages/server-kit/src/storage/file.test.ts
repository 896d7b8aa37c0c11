import { copyFileSync, existsSync, mkdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, it } from "vitest";
import { demoEngine } from "../engines/demo/demo-engine.js";
import { createConversationRuntime } from "../runtime/create-runtime.js";
import { fileStorage } from "./file.js";
import { closedAfterTest, pathsUnder, temporaryFolder } from "./test/folders.js";
import { get, key, put } from "./verify/rule.js";

const keyFilesIn = (directory: string) => pathsUnder(directory).filter((path) => path.endsWith(".jsonl"));

async function storageWithOneFile() {
  const directory = temporaryFolder();
  const storage = closedAfterTest(fileStorage({ directory }));
  await put(storage, "a", "first");
  await put(storage, "b", "second");
  return { directory, storage, path: keyFilesIn(directory)[0]! };
}

it("names files by hashes, so an id cannot choose a path", async () => {
  const folder = temporaryFolder();
  const storage = closedAfterTest(fileStorage({ directory: join(folder, "data") }));
  await put(storage, "a", 1, { scope: "..", id: "../outside" });
  expect(keyFilesIn(folder).map((path) => relative(folder, path))).toEqual([
    expect.stringMatching(/^data\/[\da-f]{64}\/[\da-f]{64}\.jsonl$/),
  ]);
});

it.each<[string, (text: string) => string]>([
  ["emptied", () => ""],
  ["cut short", (text) => text.slice(0, -5)],
  ["cut at the end of a line", (text) => text.replace(/.*\n$/, "")],
  ["changed by one letter", (text) => text.replace("first", "frost")],
  ["filled with zeros", (text) => "\0".repeat(text.length)],
  ["replaced by other JSON", () => "null\n"],
])("reports a file that was %s, and does not write over it", async (_, damage) => {
  const { storage, path } = await storageWithOneFile();
  const text = damage(readFileSync(path, "utf8"));
  writeFileSync(path, text);
  await expect(get(storage, "a")).rejects.toThrow(`${path} is damaged`);
  await expect(put(storage, "a", 1)).rejects.toMatchObject({ code: "storage_damaged" });
  await expect(storage.list(key.scope, { limit: 1 })).rejects.toMatchObject({ code: "storage_damaged" });
  expect(readFileSync(path, "utf8")).toBe(text);
});

it("never shows one key's file as another's", async () => {
  const { directory, storage, path } = await storageWithOneFile();
  await put(storage, "a", "private", { scope: "someone else", id: key.id });
  copyFileSync(
    keyFilesIn(directory).find((other) => other !== path)!,
    path,
  );
  await expect(get(storage, "a")).rejects.toThrow("it holds another conversation");
});

it("gives a damaged conversation's reader an error, and the owner's log its path", async () => {
  const directory = temporaryFolder();
  const logged: string[] = [];
  const target = { id: "chat", context: { actor: "ada" } };
  const start = () =>
    createConversationRuntime({
      storage: fileStorage({ directory }),
      engines: { demo: demoEngine() },
      limits: { drainMs: 0 },
      log: ({ message }) => logged.push(message),
    });
  const first = start();
  await (await first.open(target)).send({ messageId: "m1", text: "Hello" });
  await first.close();
  writeFileSync(keyFilesIn(directory)[0]!, "");

  const second = start();
  const error = await (await second.open(target)).read().catch((thrown) => thrown);
  await second.close();
  expect(error.code).toBe("storage_unavailable");
  expect(error.message).not.toContain(directory);
  expect(logged.join()).toContain(`${keyFilesIn(directory)[0]} is damaged`);
});

it("keeps the old file when a write fails, and ignores the draft that a crash leaves", async () => {
  const { storage, path } = await storageWithOneFile();
  mkdirSync(`${path}.tmp`);
  await expect(put(storage, "a", "unsaved")).rejects.toThrow("EISDIR");
  rmdirSync(`${path}.tmp`);
  writeFileSync(`${path}.tmp`, '{"format":1,"sha');
  expect(await get(storage, "a")).toBe("first");
  expect(await storage.scopes({ limit: 9 })).toEqual([key.scope]);
  await put(storage, "a", "saved");
  expect([await get(storage, "a"), existsSync(`${path}.tmp`)]).toEqual(["saved", false]);
});

it("refuses a newer file or folder, and rewrites neither", async () => {
  const { directory, storage, path } = await storageWithOneFile();
  const newer = readFileSync(path, "utf8").replace('"format":1', '"format":2');
  writeFileSync(path, newer);
  await expect(put(storage, "a", 1)).rejects.toMatchObject({ code: "format_too_new" });
  await storage.close();
  const marker = join(directory, "assistant-format.json");
  writeFileSync(marker, '{"format":2}');
  expect(() => fileStorage({ directory })).toThrow("format 2; this version reads up to 1");
  expect([readFileSync(path, "utf8"), readFileSync(marker, "utf8")]).toEqual([newer, '{"format":2}']);
});

it("asks for a path when it has none", () => {
  expect(() => fileStorage({} as never)).toThrow("fileStorage needs a path");
});
