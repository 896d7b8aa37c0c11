import type { ReactiveController, ReactiveElement } from "lit";

const GAP = 8;

/** Keeps an open `<dialog>` beside the host, on the side that has more room, and within the window. */
export function keepPanelBeside(host: ReactiveElement): ReactiveController {
  function place(): void {
    const panel = host.shadowRoot?.querySelector<HTMLElement>("dialog[open]");
    if (!panel) return;
    const { top, bottom, left, right } = host.getBoundingClientRect();
    const { clientWidth } = document.documentElement;
    const above = top > innerHeight - bottom;
    const start = host.matches(":dir(rtl)") ? right - panel.offsetWidth : left;
    const lengths = {
      left: `${Math.max(GAP, Math.min(start, clientWidth - panel.offsetWidth - GAP))}px`,
      top: above ? "auto" : `${bottom + GAP}px`,
      bottom: above ? `${innerHeight - top + GAP}px` : "auto",
      room: `${(above ? top : innerHeight - bottom) - 2 * GAP}px`,
    };
    for (const [name, value] of Object.entries(lengths)) panel.style.setProperty(`--_panel-${name}`, value);
  }

  return {
    hostUpdated: place,
    hostConnected() {
      addEventListener("resize", place);
      addEventListener("scroll", place, true);
    },
    hostDisconnected() {
      removeEventListener("resize", place);
      removeEventListener("scroll", place, true);
    },
  };
}
