import { selectedRange } from "../shared/selected-range.js";

// Asking for the selection may force a layout, so an update asks only if something is selected.
let isAnythingSelected = false;

function noteSelection(): void {
  isAnythingSelected = getSelection()?.type === "Range";
}

/** One listener serves every element, and holds none of them. */
export function watchSelection(): void {
  document.addEventListener("selectionchange", noteSelection);
}

/** Makes a change, then selects the same words again if it took their nodes, as when a list turns loose. */
export function keepingSelection(root: ShadowRoot, change: () => void): void {
  const selection = isAnythingSelected ? getSelection() : null;
  const range = selection && rangeIn(root, selection);
  if (!range) return change();

  const words = range.toString();
  const isBackward = selection.direction === "backward";
  const before = range.cloneRange();
  before.collapse(true);
  before.setStart(root, 0);
  const offset = before.toString().length;
  change();
  if (!words || rangeIn(root, selection)?.toString() === words) return;

  // Markers before the words may have come or gone.
  const start = nearestIndex(root.textContent, words, offset);
  if (start === undefined) return;
  const [firstNode, first] = characterAt(root, start);
  const [lastNode, last] = characterAt(root, start + words.length - 1);
  if (isBackward) selection.setBaseAndExtent(lastNode, last + 1, firstNode, first);
  else selection.setBaseAndExtent(firstNode, first, lastNode, last + 1);
}

/** Nothing unless both ends of the selection are in the root. */
function rangeIn(root: ShadowRoot, selection: Selection): Range | undefined {
  const ends = selectedRange(selection, root);
  if (!ends || !root.contains(ends.startContainer) || !root.contains(ends.endContainer)) return undefined;
  const range = new Range();
  range.setStart(ends.startContainer, ends.startOffset);
  range.setEnd(ends.endContainer, ends.endOffset);
  return range;
}

function nearestIndex(text: string, words: string, offset: number): number | undefined {
  return [text.lastIndexOf(words, offset), text.indexOf(words, offset)]
    .filter((index) => index >= 0)
    .sort((one, other) => Math.abs(one - offset) - Math.abs(other - offset))[0];
}

function characterAt(root: ShadowRoot, index: number): [node: Text, offset: number] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (;;) {
    const node = walker.nextNode() as Text;
    if (index < node.length) return [node, index];
    index -= node.length;
  }
}
