/** The key code of a key press that an input method has consumed. */
const IME_KEY_CODE = 229;

export function hasTouchKeyboard(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}

/** Safari reports the Enter that confirms a candidate after the composition has ended. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

/** Which key sends. Ctrl+Enter and ⌘+Enter always do. */
export type SubmitOn = "enter" | "modifier-enter";

export function asksToSend(event: KeyboardEvent, submitOn?: SubmitOn): boolean {
  if (event.key !== "Enter" || event.shiftKey || event.altKey || isComposing(event)) return false;
  // A touch keyboard has no Shift+Enter, so there Enter is the way to a new line.
  return event.ctrlKey || event.metaKey || (submitOn !== "modifier-enter" && !hasTouchKeyboard());
}

export function asksToSteer(event: KeyboardEvent): boolean {
  return event.key === "Enter" && event.altKey && !event.shiftKey && !isComposing(event);
}

/**
 * From outside a shadow root, a page cannot see that a key went to a text box, and would run its
 * shortcuts. Escape and Tab go through, because dialogs and focus traps need them.
 */
export function keepFromPage(event: KeyboardEvent): void {
  if (isComposing(event) || (event.key !== "Escape" && event.key !== "Tab")) event.stopPropagation();
}
