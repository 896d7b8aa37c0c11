import type { EntryList, Span } from "./entry-list.js";

/** The entries that the selection covers, or that hold the caret from which a selection could extend. */
export function selectedSpan(list: EntryList): Span | undefined {
  const selection = list.element.ownerDocument.getSelection();
  const range = selection && rangeOf(selection, list.element.getRootNode() as ShadowRoot);
  if (!range) return undefined;
  const from = list.keyAround(range.startContainer);
  const to = list.keyAround(range.endContainer);
  const coversAll = range.startContainer === list.element.parentNode && !range.collapsed;
  return from || to || coversAll ? { from, to } : undefined;
}

function rangeOf(selection: Selection, root: ShadowRoot): AbstractRange | undefined {
  try {
    return selection.getComposedRanges({ shadowRoots: [root] })[0];
  } catch {
    // Older browsers lack that form. Firefox's plain range reaches into shadow roots.
    return selection.rangeCount ? selection.getRangeAt(0) : undefined;
  }
}
