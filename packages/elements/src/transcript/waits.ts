import type { Problem } from "../../../transport/src/protocol/problem.js";
import type { Delivery } from "../../../transport/src/store/retained.js";

/** Knows for how long "Try again in 45 seconds." holds: from when it was seen to come, until the wait ends. */
export class Waits {
  readonly #timers = new Map<Problem, ReturnType<typeof setTimeout>>();
  readonly #onEnd: () => void;

  constructor(onEnd: () => void) {
    this.#onEnd = onEnd;
  }

  /** Also true of a refusal that was restored from storage, whose age is unknown. */
  isOver(problem: Problem): boolean {
    return !!problem.retryAfter && !this.#timers.has(problem);
  }

  note(now: readonly Delivery[], before: readonly Delivery[]): void {
    for (const one of now) {
      if (one.state !== "failed" || !one.problem.retryAfter) continue;
      if (!before.some(({ messageId, state }) => messageId === one.messageId && state !== "failed")) continue;
      const end = (): unknown => this.#timers.delete(one.problem) && this.#onEnd();
      this.#timers.set(one.problem, setTimeout(end, one.problem.retryAfter * 1000));
    }
  }

  clear(): void {
    this.#timers.forEach(clearTimeout);
    this.#timers.clear();
  }
}
