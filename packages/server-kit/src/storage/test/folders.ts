import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Storage } from "../contract.js";
import { fileStorage } from "../file.js";
import { sqliteStorage } from "../sqlite.js";

/** Each adapter that has files, opened inside a folder. */
export const onDisk = {
  sqlite: (folder: string) => sqliteStorage({ file: join(folder, "data", "assistant.db") }),
  file: (folder: string) => fileStorage({ directory: join(folder, "data") }),
};

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "assistant-storage-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function closedAfterTest(storage: Required<Storage>): Required<Storage> {
  onTestFinished(() => storage.close());
  return storage;
}

export function pathsUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
}

export function bytesUnder(folder: string): string {
  return pathsUnder(folder)
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, "latin1"))
    .join("");
}
