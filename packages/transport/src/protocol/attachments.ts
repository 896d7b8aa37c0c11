// Files travel as bytes, so their routes stand beside the table of operations.
import type { AttachmentRules } from "./conversation.js";
import type { Problem } from "./problem.js";

const attachments = "/conversations/:conversationId/attachments";
const attachment = `${attachments}/:attachmentId`;

export type FileRouteName = "upload" | "download" | "checkAttachment" | "removeAttachment";

export const fileRoutes: Record<FileRouteName, { method: string; path: string }> = {
  upload: { method: "POST", path: attachments },
  download: { method: "GET", path: attachment },
  checkAttachment: { method: "HEAD", path: attachment },
  removeAttachment: { method: "DELETE", path: attachment },
};

/** The type of every upload's body. No form can send it, and no common body parser reads it. */
export const BYTES = "application/octet-stream";

/** What is known of a file before it is read. A browser's `File` is one. */
export interface FileLabel {
  name: string;
  type: string;
  size: number;
}

/** As a file input reads `accept`. Extensions matter because Windows calls a CSV file an Excel one. */
export function isAccepted(accept: readonly string[], { name, type }: Omit<FileLabel, "size">): boolean {
  return accept.some((entry) =>
    entry.startsWith(".")
      ? name.toLowerCase().endsWith(entry)
      : entry === type || entry === type.replace(/\/.*/, "/*"),
  );
}

export function sizeProblem(maxBytes: number, { name, size }: Omit<FileLabel, "type">): Problem | null {
  if (size === 0)
    return { code: "file_empty", status: 400, detail: `"${name}" is empty. Choose another file.` };
  if (size <= maxBytes) return null;
  const detail = `"${name}" is over the limit of ${maxBytes / 1e6} MB. Send a smaller file.`;
  return { code: "file_too_large", status: 413, detail };
}

export function unsupported(name: string): Problem {
  const detail = `"${name}" is not a type of file that this assistant takes. Save it in another format.`;
  return { code: "file_unsupported", status: 415, detail };
}

/** Why the server would refuse this file, as far as can be told without reading it. */
export function fileProblem({ accept, maxBytes }: AttachmentRules, file: FileLabel): Problem | null {
  return isAccepted(accept, file) ? sizeProblem(maxBytes, file) : unsupported(file.name);
}
