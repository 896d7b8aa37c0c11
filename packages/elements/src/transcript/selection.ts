import { selectedRange } from "../shared/selected-range.js";
import type { EntryList, Span } from "./entry-list.js";

/** The entries that the selection covers, or that hold the caret from which a selection could extend. */
export function selectedSpan(list: EntryList): Span | undefined {
  const selection = list.element.ownerDocument.getSelection();
  const range = selection && selectedRange(selection, list.element.getRootNode() as ShadowRoot);
  if (!range) return undefined;
  const from = list.keyAround(range.startContainer);
  const to = list.keyAround(range.endContainer);
  const coversAll = range.startContainer === list.element.parentNode && !range.collapsed;
  return from || to || coversAll ? { from, to } : undefined;
}
