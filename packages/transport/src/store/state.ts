import { atom, type WritableAtom } from "nanostores";
import type { Page } from "../client/page.js";
import type { Snapshot } from "../protocol/conversation.js";
import type { Problem } from "../protocol/problem.js";
import type { Backend, Connection } from "./backend.js";
import type { Outgoing } from "./outgoing.js";
import type { OlderPage } from "./retained.js";
import type { Shelf } from "./shelf.js";

/** What all readers of one conversation share. */
export interface State {
  readonly page: Page;
  readonly backend: Backend;
  readonly conversationId: string;
  readonly $snapshot: WritableAtom<Snapshot | null>;
  readonly $draft: WritableAtom<string>;
  /** Oldest first. */
  readonly $outgoing: WritableAtom<Outgoing[]>;
  readonly $connection: WritableAtom<Connection>;
  readonly $olderPage: WritableAtom<OlderPage>;
  readonly $problem: WritableAtom<Problem | null>;
  /** Null while nobody is known to be signed in. */
  shelf: Shelf | null;
  /** The newest that we know of. After our own delete, it is ahead of the snapshot's. */
  generation: number | undefined;
  /** Rises when the actor's state is wiped, so that an answer for the one before is ignored. */
  era: number;
}

export function createState(page: Page, backend: Backend, conversationId: string): State {
  return {
    page,
    backend,
    conversationId,
    $snapshot: atom<Snapshot | null>(null),
    $draft: atom(""),
    $outgoing: atom<Outgoing[]>([]),
    $connection: atom<Connection>({ state: "connecting" }),
    $olderPage: atom<OlderPage>({ state: "idle" }),
    $problem: atom<Problem | null>(null),
    shelf: null,
    generation: undefined,
    era: 0,
  };
}

export function appendDraft({ $draft }: State, text: string): void {
  const draft = $draft.get();
  if (text && draft !== text) $draft.set(draft.trim() ? `${draft}\n${text}` : text);
}

/** Leaves a draft that the person has changed since. */
export function clearDraft({ $draft }: State, text: string): void {
  if ($draft.get().trim() === text.trim()) $draft.set("");
}
