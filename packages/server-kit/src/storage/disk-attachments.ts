import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { parseJson } from "../../../transport/src/protocol/json.js";
import type { AttachmentStore } from "../runtime/attachments/options.js";
import { ensureFolder, ifMissing, removeFile, replaceFile } from "./durable-files.js";
import { checkFormat, codeOf, unwritable } from "./errors.js";

const FORMAT = 1;

/** Keeps each file's bytes in a file of its own. Names and owners are in the runtime's storage. */
export function diskAttachments(options: { directory: string }): AttachmentStore {
  if (typeof options?.directory !== "string" || options.directory === "") {
    throw new TypeError('diskAttachments needs a folder, such as { directory: "data/attachments" }.');
  }
  const root = resolve(options.directory);
  const marker = join(root, "format.json");
  let marking = openFolder(root, marker) ? Promise.resolve() : undefined;

  const mark = (): Promise<void> =>
    (marking ??= ensureFolder(root)
      .then(() => replaceFile(marker, JSON.stringify({ format: FORMAT })))
      .catch((error: unknown) => {
        marking = undefined;
        throw error;
      }));

  /** A hash is a safe name on any disk, whatever the id. */
  function pathOf(attachmentId: string): string {
    const hash = createHash("sha256").update(attachmentId).digest("hex");
    return join(root, hash.slice(0, 2), hash);
  }

  return {
    async put(attachmentId, bytes) {
      const path = pathOf(attachmentId);
      await mark();
      await ensureFolder(dirname(path));
      await replaceFile(path, bytes);
    },
    get: (attachmentId) => readFile(pathOf(attachmentId)).catch(ifMissing(null)),
    delete: (attachmentId) => removeFile(pathOf(attachmentId)),
  };
}

/** Returns whether the folder names its format already. */
function openFolder(root: string, marker: string): boolean {
  let text: string;
  try {
    mkdirSync(root, { recursive: true, mode: 0o700 });
    text = readFileSync(marker, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return false;
    throw unwritable(root, error);
  }
  checkFormat(marker, (parseJson(text) as { format?: unknown } | null | undefined)?.format, FORMAT);
  return true;
}
