import type { Clock } from "../runtime/environment.js";

/** Resolves after `ms`, or as soon as the signal is aborted. */
export function pause(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    const callOff = clock.after(ms, wake);
    signal.addEventListener("abort", wake);

    function wake(): void {
      callOff();
      signal.removeEventListener("abort", wake);
      resolve();
    }
  });
}
