import { spineOf, type Block } from "./blocks.js";

/** Nothing yet but markers: of a list, quote, heading, rule, fence, formula, table or task. */
const ONLY_MARKERS = /^(?:[\s>*+_=#`~$|:-]|\d{1,9}[.)])*(?:\d{1,9}|\\\[?|\[[ x]?\]?\s*)?$/i;
/** A fence's opening line, a definition, or a tag that is not complete. */
const SILENT_LINE =
  /^(?:[\s>*+-]|\d{1,9}[.)])*(?:```[^`]*$|~~~|\[[^\]]+\]:|(?:<details[^>]*>\s*)?<(?:\/?[a-z]*|details[^>]*)$)/i;
const PARTIAL_FENCE = /^[\s>]*(?:`*|~*)$/;
const TABLE_HEADER = /(?:^|\n)\s*\|[^\n]*$/;

/** As much of the unfinished last line as can be shown without its meaning changing a moment later. */
export function decidedPart(line: string, inFence: boolean): string {
  const waits = inFence ? PARTIAL_FENCE.test(line) : ONLY_MARKERS.test(line) || SILENT_LINE.test(line);
  // Half of a surrogate pair is not a character.
  return waits ? "" : line.replace(/[\ud800-\udbff]$/, "");
}

/** The fence that the next line would be part of. */
export function openFence(root: Block, lineCount: number): Block | undefined {
  const fence = spineOf(root).find(({ type }) => type === "fence");
  const lastLine = fence?.children.at(-1) ?? fence;
  return lastLine?.line === lineCount - 1 ? fence : undefined;
}

/** Marks the block that the next chunk may add to, and hides a table's header until it is known as one. */
export function markGrowing(root: Block, lineCount: number, lastLine: string): void {
  const spine = spineOf(root);
  const leaf = spine.at(-1) ?? root;
  const fence = openFence(root, lineCount);
  if (fence) {
    fence.growing = true;
  } else if (leaf.type === "details") {
    // Its summary may be next.
    spine.at(-2)?.children.pop();
  } else if (leaf.end === lineCount && leaf.type === "td") {
    const cell = spine.at(-2)?.children.findLast(({ text }) => text);
    if (cell && lastLine && !/\|\s*$/.test(lastLine)) cell.growing = true;
  } else if (leaf.end === lineCount && leaf.type === "p") {
    leaf.growing = true;
    if (leaf.text.includes("|")) leaf.text = leaf.text.replace(TABLE_HEADER, "");
    if (!leaf.text) spine.at(-2)?.children.pop();
  } else if (leaf.end === lineCount && lastLine) {
    leaf.growing = true;
  }
}
