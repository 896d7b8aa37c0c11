// The stored format. A change here needs a new FILE_FORMAT, a migration and a new frozen sample.
// A key's file is lines of JSON: a seal over the rest, the key with its listing, then the records.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { parseJson, type Json } from "../../../transport/src/protocol/json.js";
import { Contents } from "./contents.js";
import type { Listing, StorageKey } from "./contract.js";
import { checkFormat, damaged } from "./errors.js";

export const FILE_FORMAT = 1;
export const SCOPE_FOLDER: RegExp = /^[\da-f]{64}$/;
export const KEY_FILE: RegExp = /^[\da-f]{64}\.jsonl$/;

export interface KeyFile {
  key: StorageKey;
  listing: Listing | null;
  contents(): Contents;
}

/** Names are hashes, so that no id can reach outside the folder, or collide where case is ignored. */
export function folderOf(root: string, scope: string): string {
  return join(root, sha256(scope));
}

export function pathOf(root: string, { scope, id }: StorageKey): string {
  return join(folderOf(root, scope), `${sha256(id)}.jsonl`);
}

export function encode({ scope, id }: StorageKey, { listing, collections }: Contents): string {
  let body = `${JSON.stringify({ key: { scope, id }, listing })}\n`;
  for (const [collection, rows] of collections) {
    for (const row of rows) body += `[${JSON.stringify(collection)},${JSON.stringify(row.id)},${row.text}]\n`;
  }
  return `${JSON.stringify({ format: FILE_FORMAT, sha256: sha256(body) })}\n${body}`;
}

export function decode(root: string, path: string, text: string): KeyFile {
  const bodyStart = text.indexOf("\n") + 1;
  const seal = parseJson(text.slice(0, bodyStart)) as { format?: unknown; sha256?: unknown } | undefined;
  checkFormat(path, seal?.format, FILE_FORMAT);
  const body = text.slice(bodyStart);
  if (seal?.sha256 !== sha256(body)) throw damaged(path, "its checksum does not match");
  const [heading = "", ...lines] = body.trimEnd().split("\n");
  const { key, listing } = JSON.parse(heading) as Omit<KeyFile, "contents">;
  if (pathOf(root, key) !== path) throw damaged(path, "it holds another conversation");
  return {
    key,
    listing,
    contents() {
      const contents = new Contents();
      contents.listing = listing;
      for (const line of lines) {
        const [collection, id, value] = JSON.parse(line) as [string, string, Json];
        contents.set(collection, id, JSON.stringify(value));
      }
      return contents;
    },
  };
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
