import type { ReactiveController, ReactiveElement } from "lit";
import type { Goal } from "../../../transport/src/protocol/conversation.js";

/** This device's clock may be behind the server's. */
function activeMsOf({ activeMs, activeSince }: Goal): number {
  return activeMs + (activeSince ? Math.max(0, Date.now() - Date.parse(activeSince)) : 0);
}

/** Such as "4:07" or "1:04:07". */
export function formatActiveTime(goal: Goal, locale: string | undefined): string {
  const all = Math.floor(activeMsOf(goal) / 1000);
  const [hours, minutes, seconds] = [Math.floor(all / 3600), Math.floor(all / 60) % 60, all % 60];
  return [...(hours > 0 ? [hours] : []), minutes, seconds]
    .map((count, index) => count.toLocaleString(locale, { minimumIntegerDigits: index > 0 ? 2 : 1 }))
    .join(":");
}

/** Renders `host` again as each second of an active goal ends. */
export function tickWhileActive(host: ReactiveElement, current: () => Goal | null): ReactiveController {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return {
    hostUpdated() {
      clearTimeout(timer);
      const goal = current();
      if (!goal?.activeSince || !host.isConnected) return;
      timer = setTimeout(() => host.requestUpdate(), 1000 - (activeMsOf(goal) % 1000 || 0));
    },
    hostDisconnected: () => clearTimeout(timer),
  };
}
