import { memoryAttachments } from "../runtime.js";

export const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);

/** One grey pixel. */
export const png = Uint8Array.from(
  atob("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg=="),
  (character) => character.charCodeAt(0),
);

export const photo = { fileName: "photo.png", bytes: png };
export const paper = { fileName: "paper.pdf", bytes: bytesOf("%PDF-1.4\n%%EOF\n") };
export const notes = { fileName: "notes.txt", bytes: bytesOf("Grüße, 日本") };

/** A store in memory that tells what it holds. While `stuck`, it can erase nothing. */
export function watchedStore() {
  const inner = memoryAttachments();
  const store = {
    ids: new Set<string>(),
    stuck: false,
    get: inner.get,
    async put(id: string, bytes: Uint8Array) {
      store.ids.add(id);
      await inner.put(id, bytes);
    },
    async delete(id: string) {
      if (store.stuck) throw new Error("The disk is away.");
      store.ids.delete(id);
      await inner.delete(id);
    },
  };
  return store;
}
