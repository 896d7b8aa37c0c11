import type { ReactiveController, ReactiveElement } from "lit";

const DAY_MS = 86_400_000;

export interface Day<Row> {
  /** Days before today, in the reader's time zone. */
  ago: number;
  label: string;
  rows: Row[];
}

/** Groups rows that come newest first. */
export function byDay<Row extends { updatedAt: string }>(
  rows: Row[],
  locale: string | undefined,
): Day<Row>[] {
  const now = new Date();
  const days: Day<Row>[] = [];
  for (const row of rows) {
    const date = new Date(row.updatedAt);
    // The server's clock may be ahead of ours.
    const ago = Math.max(0, dayNumber(now) - dayNumber(date));
    if (days.at(-1)?.ago !== ago) days.push({ ago, label: labelOf(date, ago, now, locale), rows: [] });
    days.at(-1)?.rows.push(row);
  }
  return days;
}

/** By the calendar, since a day can last 23 or 25 hours. */
function dayNumber(date: Date): number {
  return Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / DAY_MS;
}

function labelOf(date: Date, ago: number, now: Date, locale: string | undefined): string {
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  const label =
    ago < 2
      ? new Intl.RelativeTimeFormat(locale, { numeric: "auto" }).format(-ago, "day")
      : date.toLocaleDateString(
          locale,
          ago < 7 ? { weekday: "long" } : { day: "numeric", month: "long", year },
        );
  return label.replace(/^./u, (first) => first.toLocaleUpperCase(locale));
}

/** Renders `host` again when today becomes yesterday. */
export function atMidnight(host: ReactiveElement): ReactiveController {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return {
    hostUpdated() {
      clearTimeout(timer);
      const untilMidnight = new Date().setHours(24, 0, 1) - Date.now();
      if (host.isConnected) timer = setTimeout(() => host.requestUpdate(), untilMidnight);
    },
    hostDisconnected: () => clearTimeout(timer),
  };
}
