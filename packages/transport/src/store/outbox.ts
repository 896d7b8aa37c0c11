// Holds the messages that the snapshot does not show yet, and records every change in their status.
import { batch } from "nanostores";
import type { Snapshot } from "../protocol/conversation.js";
import { isFinal, isUnderWay, type Outgoing, type Status } from "./outgoing.js";
import { clearDraft, clearFiles, type State } from "./state.js";

/** Hears each change to one message. Null means that it was withdrawn or wiped. */
export type Watcher = (outgoing: Outgoing | null) => void;

export class Outbox {
  readonly #state: State;
  readonly #watchers = new Map<string, Set<Watcher>>();

  constructor(state: State) {
    this.#state = state;
  }

  get all(): Outgoing[] {
    return this.#state.$outgoing.get();
  }

  find(messageId: string): Outgoing | undefined {
    return this.all.find(({ message }) => message.messageId === messageId);
  }

  /** Adds or replaces a message. What came from another tab is stored already. */
  put(outgoing: Outgoing, source?: "otherTab"): void {
    const { $outgoing, $snapshot, shelf } = this.#state;
    const { messageId } = outgoing.message;
    const turnId = turnOf($snapshot.get(), messageId);
    const next: Outgoing = turnId ? { ...outgoing, status: { state: "accepted", turnId } } : outgoing;
    const { state } = next.status;
    const stays = !turnId && state !== "gone";
    const index = this.all.findIndex(({ message }) => message.messageId === messageId);
    const newlyAccepted = state === "accepted" && this.all[index]?.status.state !== state;
    // Storing another tab's last word again would echo between the two for ever.
    if (!source || (turnId && !isFinal(outgoing))) shelf?.save(next);
    batch(() => {
      $outgoing.set(this.all.toSpliced(index < 0 ? Infinity : index, 1, ...(stays ? [next] : [])));
      if (!newlyAccepted || next.inDraft === undefined) return;
      clearDraft(this.#state, next.inDraft);
      clearFiles(this.#state, next.message.attachments);
    });
    this.#tell(messageId, state === "gone" ? null : next);
  }

  /** Does nothing to a message that has gone, and an accepted one can only go. */
  setStatus(messageId: string, status: Status): void {
    const outgoing = this.find(messageId);
    if (outgoing && (outgoing.status.state !== "accepted" || status.state === "gone"))
      this.put({ ...outgoing, status });
  }

  /** Lets go of the messages that the snapshot now shows. */
  sweep(): void {
    const snapshot = this.#state.$snapshot.get();
    for (const outgoing of this.all) if (turnOf(snapshot, outgoing.message.messageId)) this.put(outgoing);
  }

  /** Lets go of an accepted message. Each tab does that when its own snapshot is ready. */
  drop(messageId: string): void {
    this.#state.$outgoing.set(this.all.filter(({ message }) => message.messageId !== messageId));
  }

  /** Empties it in memory only. */
  clear(): void {
    this.#state.$outgoing.set([]);
    for (const messageId of [...this.#watchers.keys()]) this.#tell(messageId, null);
  }

  /** Until the message is accepted, or gone. */
  watch(messageId: string, watcher: Watcher): void {
    this.#watchers.set(messageId, (this.#watchers.get(messageId) ?? new Set<Watcher>()).add(watcher));
  }

  /** Resolves at the message's next change to a status that is not under way. */
  settled(messageId: string): Promise<Outgoing | null> {
    return new Promise((resolve) =>
      this.watch(messageId, (outgoing) => (outgoing && isUnderWay(outgoing)) || resolve(outgoing)),
    );
  }

  #tell(messageId: string, outgoing: Outgoing | null): void {
    const watchers = this.#watchers.get(messageId) ?? [];
    if (!outgoing || isFinal(outgoing)) this.#watchers.delete(messageId);
    for (const watcher of watchers) watcher(outgoing);
  }
}

function turnOf(snapshot: Snapshot | null, messageId: string): string | undefined {
  const turns = snapshot ? [...snapshot.conversationLog, ...snapshot.queue] : [];
  return turns.findLast(({ messages }) => messages[0]?.messageId === messageId)?.turnId;
}
