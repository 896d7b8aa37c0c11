// The stored format. A change here needs a new FORMAT, a migration and a new frozen sample.
import type { Attachment, Turn } from "../../../transport/src/protocol/conversation.js";
import type { Position } from "../../../transport/src/protocol/cursor.js";
import type { Json, JsonObject } from "../../../transport/src/protocol/json.js";
import type { Selection } from "../../../transport/src/protocol/settings.js";
import type { Range, ReadTransaction, StorageKey, WriteTransaction } from "../storage/contract.js";
import { refusal } from "./refusal.js";
import type { Sender } from "./settings.js";

export const FORMAT = 1;

export interface Head extends Position {
  format: number;
  generation: number;
  /** Names the latest commit. It is the fence, and it tells whether a failed commit landed. */
  commitId: string;
  /** Held while a turn works or the queue moves. One found on loading was left by a crash. */
  leased: boolean;
  title: string | null;
  archived: boolean;
  unread: boolean;
  /** When the latest message was admitted, which orders the list. */
  updatedAt: number;
  /** What `configure` has changed. It can hold private fields. */
  configuration: JsonObject;
  selection: Selection | null;
  /** How often the head has moved to another branch. */
  moves: number;
  /** The last turn of the branch that readers see. */
  tip: { turnId: string; depth: number } | null;
  /** How many messages were ever queued, which orders the inbox. */
  queued: number;
  /** The actor whose next request sets the queue going again. */
  waitsFor: string | null;
}

export interface TurnRecord {
  turn: Turn;
  sender: Sender;
  engine: string;
  memo?: Json;
  /** The turn that it was sent in place of. */
  replaces?: string;
  /** The head's `moves` when it was last chosen among its siblings. */
  chosen?: number;
}

/** The room that a file in our store takes, and whose it is. */
export interface Charge {
  accounts: string[];
  bytes: number;
}

export interface AttachmentRecord {
  attachment: Attachment;
  /** The actor who brought it. */
  owner: string;
  /** Whether a turn that has started holds it. */
  sent: boolean;
  /** Absent where the application keeps the file. */
  charge?: Charge;
}

export interface LedgerEntry {
  format: number;
  /** Its conversation. */
  key: StorageKey;
  charge: Charge;
  /** When it is erased, unless a message holds it. */
  dueAt: number;
}

interface Collections {
  head: Head;
  /** By `turnKey`, so that a page is one range however long the conversation is. */
  turns: TurnRecord;
  /** Queued turns, by `ordinal`. */
  inbox: TurnRecord;
  /** Where each turn is, by its id. */
  places: { collection: "turns" | "inbox"; id: string } | "withdrawn";
  /** By message id. */
  receipts: { turnId: string } | "withdrawn";
  /** Text added to the working turn's last message since that turn was put, by `ordinal` of offset. */
  checkpoints: string;
  /** By attachment id. */
  attachments: AttachmentRecord;
  /** Only in the server's own scope, as are the next two. */
  secrets: { format: number; value: string };
  /** By attachment id. */
  uploads: LedgerEntry;
  /** Bytes, by account. */
  usage: number;
}

type Name = keyof Collections;

export function emptyHead(): Head {
  return {
    format: FORMAT,
    generation: 0,
    epoch: 0,
    sequence: 0,
    commitId: "",
    leased: false,
    title: null,
    archived: false,
    unread: false,
    updatedAt: 0,
    configuration: {},
    selection: null,
    moves: 0,
    tip: null,
    queued: 0,
    waitsFor: null,
  };
}

export async function getHead(tx: ReadTransaction): Promise<Head> {
  const head = (await get(tx, "head", "head")) ?? emptyHead();
  checkFormat(head.format);
  return head;
}

export function checkFormat(format: number): void {
  if (format <= FORMAT) return;
  const versions = `format ${format}; this version reads up to ${FORMAT}`;
  throw refusal(
    "format_too_new",
    `A newer version stored this data (${versions}). Upgrade assistant-elements.`,
  );
}

/** A number as an id that sorts in its order. */
export function ordinal(n: number): string {
  return String(n).padStart(10, "0");
}

export function turnKey({ depth, turnId }: Pick<Turn, "depth" | "turnId">): string {
  return `${ordinal(depth)}:${turnId}`;
}

export async function get<N extends Name>(
  tx: ReadTransaction,
  name: N,
  id: string,
): Promise<Collections[N] | undefined> {
  return (await tx.get(name, id)) as Collections[N] | undefined;
}

export async function range<N extends Name>(
  tx: ReadTransaction,
  name: N,
  bounds?: Range,
): Promise<{ id: string; value: Collections[N] }[]> {
  return (await tx.range(name, bounds)) as { id: string; value: Collections[N] }[];
}

export function put<N extends Name>(
  tx: WriteTransaction,
  name: N,
  id: string,
  value: Collections[N],
): Promise<void> {
  return tx.put(name, id, value as Json);
}

/** Stores a started turn whole, which makes its checkpoints needless. */
export async function putTurn(tx: WriteTransaction, record: TurnRecord): Promise<void> {
  await put(tx, "turns", turnKey(record.turn), record);
  for (const { id } of await range(tx, "checkpoints")) await tx.delete("checkpoints", id);
}

export async function findTurn(
  tx: ReadTransaction,
  turnId: string,
): Promise<TurnRecord | "withdrawn" | undefined> {
  const place = await get(tx, "places", turnId);
  return typeof place === "object" ? get(tx, place.collection, place.id) : place;
}
