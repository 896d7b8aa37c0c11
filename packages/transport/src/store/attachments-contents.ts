// Keeps the files that were read last, so that a message that scrolls back into view costs no download.
import type { Attachment } from "../protocol/conversation.js";
import { AssistantError } from "../protocol/problem.js";
import type { State } from "./state.js";

const KEPT_BYTES = 50_000_000;

export interface Contents {
  read(attachment: Attachment): Promise<Blob>;
  keep(attachment: Attachment, blob: Blob | Promise<Blob>): void;
  clear(): void;
}

export function contentsOf({ backend, conversationId }: State): Contents {
  // In order of use.
  const kept = new Map<string, { size: number; blob: Promise<Blob> }>();

  function keep({ attachmentId, size }: Attachment, blob: Blob | Promise<Blob>): void {
    kept.delete(attachmentId);
    let total = [...kept.values()].reduce((sum, other) => sum + other.size, size);
    for (const [id, other] of kept) {
      if (total <= KEPT_BYTES) break;
      kept.delete(id);
      total -= other.size;
    }
    kept.set(attachmentId, { size, blob: Promise.resolve(blob) });
  }

  async function download({ attachmentId }: Attachment): Promise<Blob> {
    if (backend.download) return backend.download({ conversationId, attachmentId });
    throw new AssistantError({ code: "unsupported", detail: "This backend has no download." });
  }

  return {
    keep,
    clear: () => kept.clear(),
    read(attachment) {
      const { attachmentId } = attachment;
      const blob = kept.get(attachmentId)?.blob ?? download(attachment);
      keep(attachment, blob);
      blob.catch(() => kept.delete(attachmentId));
      return blob;
    },
  };
}
