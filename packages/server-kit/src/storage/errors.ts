import { messageOf } from "../../../transport/src/protocol/problem.js";

type Code = "storage_in_use" | "storage_damaged" | "storage_unwritable" | "format_too_new";

/** One line for the server's owner. It names paths, so the runtime logs it and never sends it on. */
export class StorageError extends Error {
  override readonly name = "StorageError";
  readonly code: Code;

  constructor(code: Code, message: string, cause?: unknown) {
    super(message, cause === undefined ? {} : { cause });
    this.code = code;
  }
}

export function codeOf(error: unknown): string {
  return String((error as { code?: unknown } | null)?.code);
}

export function damaged(path: string, why: string, cause?: unknown): StorageError {
  const message = `${path} is damaged (${why}). Restore it from a backup, or move it away to go on without it.`;
  return new StorageError("storage_damaged", message, cause);
}

export function unwritable(path: string, cause: unknown): StorageError {
  const message = `Cannot keep data in ${path} (${messageOf(cause)}). Choose a folder that this user can write to.`;
  return new StorageError("storage_unwritable", message, cause);
}

export function checkFormat(path: string, format: unknown, newestKnown: number): void {
  if (typeof format !== "number" || !Number.isInteger(format) || format < 1) {
    throw damaged(path, "it names no format");
  }
  if (format <= newestKnown) return;
  const versions = `format ${format}; this version reads up to ${newestKnown}`;
  throw new StorageError(
    "format_too_new",
    `A newer version wrote ${path} (${versions}). Upgrade assistant-elements.`,
  );
}
