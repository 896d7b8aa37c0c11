import { hasTouchKeyboard } from "../composer/keys.js";
import { findById } from "./conversation-link.js";
import type { ConversationPart } from "./conversation-part.js";
import { emit } from "./emit.js";

/** Sends the focus to the composer, also from a part whose events do not reach its conversation. */
export function focusComposer(part: ConversationPart): void {
  emit(part, "assistant-focus-composer");
  const provider = part.for ? (findById(part, part.for) as HTMLElement | null) : null;
  if (!hasTouchKeyboard()) provider?.focus({ preventScroll: true });
}
