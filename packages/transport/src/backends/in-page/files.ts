// The files of one conversation, which stay in the page's memory.
import { thisPage } from "../../client/page.js";
import type { Attachment } from "../../protocol/conversation.js";
import { failure } from "../problems.js";
import type { InlineFile } from "./responder.js";

const UNTYPED = "application/octet-stream";
/** A multiple of three, so that the pieces' base64 can be joined. */
const PIECE_BYTES = 24_576;

export function isInline(url: string): boolean {
  return /^data:[^,]*;base64,/.test(url);
}

export function base64Of(url: string): string {
  return url.slice(url.indexOf(",") + 1);
}

export class Files {
  readonly #kept = new Map<string, InlineFile & Attachment>();

  async upload(file: File): Promise<Attachment> {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const mediaType = file.type || UNTYPED;
    let url = `data:${mediaType};base64,`;
    for (let start = 0; start < bytes.length; start += PIECE_BYTES)
      url += btoa(String.fromCharCode(...bytes.subarray(start, start + PIECE_BYTES)));
    return this.add({ fileName: file.name, mediaType, url });
  }

  add(file: InlineFile): Attachment {
    const attachmentId = thisPage().createId();
    const padding = file.url.endsWith("==") ? 2 : file.url.endsWith("=") ? 1 : 0;
    const size = Math.floor((base64Of(file.url).length - padding) * 0.75);
    this.#kept.set(attachmentId, { ...file, attachmentId, size });
    return this.describe(attachmentId);
  }

  has(attachmentId: string): boolean {
    return this.#kept.has(attachmentId);
  }

  remove(attachmentId: string): void {
    this.#kept.delete(attachmentId);
  }

  inline(attachmentId: string): InlineFile & Attachment {
    const file = this.#kept.get(attachmentId);
    if (file) return file;
    throw failure("attachment_not_found", "This page no longer has that file. Attach it again.", 404);
  }

  describe(attachmentId: string): Attachment {
    const { url, ...attachment } = this.inline(attachmentId);
    return attachment;
  }

  download(attachmentId: string): Blob {
    const { url, mediaType } = this.inline(attachmentId);
    const binary = atob(base64Of(url));
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    return new Blob([bytes], { type: mediaType });
  }
}
