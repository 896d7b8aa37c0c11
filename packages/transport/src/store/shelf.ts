// What the browser keeps of a conversation over a reload: the draft, its files, and messages that have not settled.
// Each has a key of its own, so that two tabs never overwrite one another's messages.
import * as v from "valibot";
import { STORAGE_PREFIX, store, type Page } from "../client/page.js";
import type { Attachment } from "../protocol/conversation.js";
import { parseJson } from "../protocol/json.js";
import { attachmentsSchema } from "../protocol/responses.js";
import { isFinal, outgoingSchema, type Outgoing } from "./outgoing.js";

/** From the widest part to the narrowest, which is their order in a key. */
export interface ShelfAddress {
  server: unknown;
  hostActorKey: string | undefined;
  placement: unknown;
  conversationId: string;
}

export interface Shelf {
  load(): { draft: string; files: Attachment[]; messages: Outgoing[] };
  saveDraft(text: string): void;
  saveFiles(files: Attachment[]): void;
  save(outgoing: Outgoing): void;
  /** Hears other tabs. Returns the function that stops it. */
  listen(listener: {
    draft(text: string): void;
    files(files: Attachment[]): void;
    message(outgoing: Outgoing): void;
  }): () => void;
}

export interface Shelves {
  /** Erases what every other actor left. */
  open(actorKey: string): Shelf;
  /** Erases what anyone left here: for this conversation, its placement, or this page's actor. */
  erase(reach: "conversation" | "placement" | "actor"): void;
}

const DRAFT = "draft";
const FILES = "files";
const MESSAGE = "message:";

// JSON text holds no tab, so a key splits back into its parts.
const part = (value: unknown): string => `${JSON.stringify(value ?? null)}\t`;

function keysOf({ storage }: Page, prefix: string): string[] {
  const all = Array.from({ length: storage?.length ?? 0 }, (_, index) => storage?.key(index) ?? "");
  return all.filter((key) => key.startsWith(prefix));
}

/** On every server. */
export function eraseShelvesOf(page: Page, hostActorKey: string): void {
  for (const key of keysOf(page, STORAGE_PREFIX))
    if (`${key.split("\t")[2]}\t` === part(hostActorKey)) store(page, key, null);
}

export function shelvesOf(
  page: Page,
  { server, hostActorKey, placement, conversationId }: ShelfAddress,
): Shelves {
  const root = STORAGE_PREFIX + part(server);
  const place = [hostActorKey, placement, conversationId].map(part);

  function eraseWhere(condition: (key: string) => boolean): void {
    for (const key of keysOf(page, root).filter(condition)) store(page, key, null);
  }

  return {
    open(actorKey) {
      const own = root + part(actorKey);
      eraseWhere((key) => !key.startsWith(own));
      return shelfAt(page, own + place.join(""));
    },
    erase(reach) {
      const shared = place.slice(0, { actor: 1, placement: 2, conversation: 3 }[reach]).join("");
      eraseWhere((key) => key.startsWith(shared, key.indexOf("\t", root.length) + 1));
    },
  };
}

function shelfAt(page: Page, prefix: string): Shelf {
  const read = (key: string): string => page.storage?.getItem(key) ?? "";
  const parse = (text: string): Outgoing[] => {
    const result = v.safeParse(outgoingSchema, parseJson(text));
    return result.success ? [result.output] : [];
  };
  const parseFiles = (text: string): Attachment[] => {
    const result = v.safeParse(attachmentsSchema, parseJson(text));
    return result.success ? result.output : [];
  };

  /** A removal tells other tabs nothing, since an erasure looks the same. So the last value is stored first. */
  function write(name: string, value: string, last: boolean): void {
    store(page, prefix + name, value);
    if (last) store(page, prefix + name, null);
  }

  return {
    load: () => ({
      draft: read(prefix + DRAFT),
      files: parseFiles(read(prefix + FILES)),
      messages: keysOf(page, prefix + MESSAGE).flatMap((key) => parse(read(key))),
    }),
    saveDraft: (text) => write(DRAFT, text, text === ""),
    saveFiles: (files) => write(FILES, JSON.stringify(files), files.length === 0),
    save: (outgoing) =>
      write(MESSAGE + outgoing.message.messageId, JSON.stringify(outgoing), isFinal(outgoing)),
    listen: (listener) =>
      page.onStorage((key, value) => {
        if (key === prefix + DRAFT) listener.draft(value);
        if (key === prefix + FILES) listener.files(parseFiles(value));
        if (!key.startsWith(prefix + MESSAGE)) return;
        // A tab that hears late would otherwise send a message that has failed or gone since.
        for (const outgoing of parse(value))
          if (isFinal(outgoing) || read(key) === value) listener.message(outgoing);
      }),
  };
}
