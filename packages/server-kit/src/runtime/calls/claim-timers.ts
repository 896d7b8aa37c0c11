import { stopTurn } from "../stopping.js";
import type { LiveConversation } from "../live.js";
import { callsOf, isClaimed, outcomeUnknown } from "./states.js";

const RETRY_MS = 1000;

/** A page can close in the middle of a call. That call is then unknown, and is never given to another. */
export class ClaimTimers {
  readonly #live: LiveConversation;
  readonly #timers = new Map<string, () => void>();
  #seenCommit = "";

  constructor(live: LiveConversation) {
    this.#live = live;
  }

  get running(): boolean {
    return this.#timers.size > 0;
  }

  /** Keeps one timer for each claimed call. After a restart, a page has the whole time again. */
  update(): void {
    const live = this.#live;
    if (!live.retired && live.head.commitId === this.#seenCommit) return;
    this.#seenCommit = live.head.commitId;
    const claimed = this.#claimed();
    for (const [callId, stop] of this.#timers)
      if (!claimed.includes(callId) && this.#timers.delete(callId)) stop();
    for (const callId of claimed)
      if (!this.#timers.has(callId)) this.#set(callId, live.settings.limits.pageToolMs);
  }

  #claimed(): string[] {
    const calls = this.#live.retired ? [] : callsOf(this.#live.lastTurn);
    return calls.filter(isClaimed).map(({ callId }) => callId);
  }

  #set(callId: string, ms: number): void {
    const live = this.#live;
    const expire = async (): Promise<void> => {
      if (this.#claimed().includes(callId)) await stopTurn(live, { status: "failed", error: outcomeUnknown });
    };
    const action = (): void =>
      void live.exclusive(expire).catch(() => this.#timers.has(callId) && this.#set(callId, RETRY_MS));
    this.#timers.set(callId, live.settings.clock.after(ms, action, { background: true }));
  }
}
