import type { AttachmentStore } from "./options.js";

/** Keeps files until the process ends. For tests, and for a server that runs in a page. */
export function memoryAttachments(): AttachmentStore {
  const files = new Map<string, Uint8Array>();
  return {
    put: async (attachmentId, bytes) => void files.set(attachmentId, new Uint8Array(bytes)),
    get: async (attachmentId) => files.get(attachmentId)?.slice() ?? null,
    delete: async (attachmentId) => void files.delete(attachmentId),
  };
}
