/** Fires one of our events, which all bubble and cross shadow roots. False if it was cancelled. */
export function emit(
  target: EventTarget,
  type: `assistant-${string}`,
  detail?: unknown,
  cancelable = false,
): boolean {
  return target.dispatchEvent(new CustomEvent(type, { detail, cancelable, bubbles: true, composed: true }));
}
