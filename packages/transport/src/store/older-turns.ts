// A fresh snapshot keeps the older turns that were loaded, but may stand for a missed rating or edit among them.
import type { Turn } from "../protocol/conversation.js";
import { MAX_PAGE_SIZE } from "../protocol/limits.js";
import type { State } from "./state.js";

const RETRY_MS = 5000;

/** Reads the loaded turns before `first` again, and replaces those that differ. Returns what calls it off. */
export function rereadBefore(
  { backend, conversationId, $snapshot, page }: State,
  first: Turn | undefined,
): () => void {
  let stopped = false;
  let stopTimer = (): void => {};

  async function reread(next: Turn | undefined): Promise<void> {
    const asked = $snapshot.get()?.conversationLog ?? [];
    const limit = Math.min(next && asked[0] ? next.depth - asked[0].depth : 0, MAX_PAGE_SIZE);
    if (stopped || limit <= 0) return;
    const older = await backend.read({ conversationId, beforeTurnId: next?.turnId, limit }).catch(() => null);
    const snapshot = $snapshot.get();
    if (stopped || !snapshot) return;
    if (!older) return void (stopTimer = page.after(RETRY_MS, () => void reread(next)));
    const stored = new Map(older.conversationLog.map((turn) => [turn.turnId, turn]));
    // An event that came meanwhile may be newer than this page.
    if (snapshot.conversationLog.some((turn) => stored.has(turn.turnId) && !asked.includes(turn)))
      return reread(next);
    const conversationLog = snapshot.conversationLog.map((turn) => {
      const fresh = stored.get(turn.turnId) ?? turn;
      return JSON.stringify(fresh) === JSON.stringify(turn) ? turn : fresh;
    });
    $snapshot.set({ ...snapshot, conversationLog });
    return reread(older.conversationLog[0]);
  }

  void reread(first);
  return () => {
    stopped = true;
    stopTimer();
  };
}
