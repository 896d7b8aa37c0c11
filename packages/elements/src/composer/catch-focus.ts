import type { ReactiveController, ReactiveElement } from "lit";

/** Gives the host the focus when the button that the keyboard was on goes away, as Stop does by itself. */
export function catchFocus(host: ReactiveElement): ReactiveController {
  let button: HTMLButtonElement | null;
  return {
    hostUpdate() {
      button = host.renderRoot.querySelector("button:focus-visible");
    },
    hostUpdated() {
      if (button && (!button.isConnected || button.disabled)) host.focus({ preventScroll: true });
    },
  };
}
