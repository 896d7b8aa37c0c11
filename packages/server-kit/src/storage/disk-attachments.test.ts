import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { diskAttachments } from "../server.js";
import { png } from "../test/files.js";

function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), "attachments-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

it("keeps a file inside its folder whatever the id, until it is deleted", async () => {
  const parent = scratch();
  const directory = join(parent, "files");
  await diskAttachments({ directory }).put("../out", png);
  expect(readdirSync(parent)).toEqual(["files"]);
  expect(readFileSync(join(directory, "format.json"), "utf8")).toBe('{"format":1}');
  const reopened = diskAttachments({ directory });
  expect([...(await reopened.get("../out"))]).toEqual([...png]);
  await reopened.delete("../out");
  await reopened.delete("never stored");
  expect(await reopened.get("../out")).toBeNull();
});

it("reads format 1, and refuses a newer one", async () => {
  const directory = scratch();
  const hash = createHash("sha256").update("a").digest("hex");
  mkdirSync(join(directory, "ca"));
  writeFileSync(join(directory, "ca", hash), "Kept");
  writeFileSync(join(directory, "format.json"), '{"format":1}');
  expect(String(await diskAttachments({ directory }).get("a"))).toBe("Kept");
  writeFileSync(join(directory, "format.json"), '{"format":2}');
  expect(() => diskAttachments({ directory })).toThrow("Upgrade assistant-elements");
});
