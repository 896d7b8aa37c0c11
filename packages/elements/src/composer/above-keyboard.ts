import type { ReactiveController, ReactiveElement } from "lit";
import { hasTouchKeyboard } from "./keys.js";

/** Keeps a focused element in view when a touch keyboard takes the lower part of the screen. */
export function stayAboveKeyboard(host: ReactiveElement): ReactiveController {
  function reveal(): void {
    if (host.matches(":focus-within") && hasTouchKeyboard()) host.scrollIntoView({ block: "nearest" });
  }
  return {
    hostConnected: () => visualViewport?.addEventListener("resize", reveal),
    hostDisconnected: () => visualViewport?.removeEventListener("resize", reveal),
  };
}
