// A conversation's snapshot, and the numbered events by which its observers follow it.
import type { Snapshot } from "../../protocol/conversation.js";
import { toCursor } from "../../protocol/cursor.js";
import { applyEvent, type Change, type ConversationEvent } from "../../protocol/events.js";
import type { Observer } from "../../store/backend.js";

export class Feed {
  readonly observers: Set<Observer> = new Set();
  snapshot: Snapshot;
  #sequence = 0;

  constructor(snapshot: Snapshot) {
    this.snapshot = snapshot;
  }

  join(observer: Observer): void {
    this.observers.add(observer);
    observer.event({ type: "snapshot", snapshot: this.snapshot, cursor: this.snapshot.cursor });
  }

  publish(change: Change): void {
    this.#send({ ...change, cursor: this.#nextCursor() });
  }

  /** For what no other event can say: another branch, or a delete. */
  replace(fields: Partial<Snapshot>): void {
    const cursor = this.#nextCursor();
    this.#send({ type: "snapshot", snapshot: { ...this.snapshot, ...fields, cursor }, cursor });
  }

  #nextCursor(): string {
    return toCursor({ epoch: 0, sequence: ++this.#sequence });
  }

  #send(event: ConversationEvent): void {
    this.snapshot = applyEvent(this.snapshot, event);
    for (const observer of [...this.observers]) observer.event(event);
  }
}
