/** The selection's range, with its ends inside `root` if that is where they are. */
export function selectedRange(selection: Selection, root: ShadowRoot): AbstractRange | undefined {
  try {
    return selection.getComposedRanges({ shadowRoots: [root] })[0];
  } catch {
    // Older browsers lack that form. Firefox's plain range reaches into shadow roots.
    return selection.rangeCount ? selection.getRangeAt(0) : undefined;
  }
}
