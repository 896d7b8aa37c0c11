import type { MarkdownIt, StateBlock } from "markdown-it";
import { lineText, pushLeaf } from "./lines.js";

/** Deeper markers stay text. A list and its item are a level each. */
export const MAX_DEPTH = 32;
/** A longer paragraph, heading or cell stays plain text. */
export const MAX_INLINE_LENGTH = 50_000;
/** Once a text has built more, the rest of it stays plain. */
export const MAX_ELEMENTS = 100_000;
/** A longer paragraph is split, so that its first part can settle. */
const MAX_PARAGRAPH_LINES = 500;

/** Keeps the work, and the DOM, in proportion to the text. */
export function limits(md: MarkdownIt): void {
  md.block.ruler.before("table", "too_much", tooDeepOrWide);
  md.block.ruler.before("lheading", "sparse_row", sparseRow, { alt: ["blockquote"] });
  md.block.ruler.before("lheading", "too_long", tooLong, { alt: ["paragraph", "blockquote"] });
}

function tooLong(state: StateBlock, line: number, _endLine: number, silent: boolean): boolean {
  const first = line - MAX_PARAGRAPH_LINES;
  if (!silent || first < state.line) return false;
  if (state.parentType === "paragraph") return true;
  // A quote alone looks at the lines that go on without its marker, and gives each a negative indent.
  return state.sCount[first] === -1 && state.sCount.slice(first, line).every((indent) => indent === -1);
}

// markdown-it's own limit would drop the rest of the text. It has none on a table's columns.
function tooDeepOrWide(state: StateBlock, line: number): boolean {
  const isHuge = (state.eMarks[line] ?? 0) - (state.bMarks[line] ?? 0) > MAX_INLINE_LENGTH;
  if (state.level < MAX_DEPTH && !(isHuge && lineText(state, line).includes("|"))) return false;
  pushLeaf(state, "p", lineText(state, line), line, line + 1);
  return true;
}

// Short rows are padded with empty cells, so a few bytes under a very wide header could make thousands.
function sparseRow(state: StateBlock, line: number, _endLine: number, silent: boolean): boolean {
  const isUnfinished = state.eMarks[line] === state.src.length;
  if (!silent || state.parentType !== "table" || isUnfinished) return false;
  const sinceRow = state.tokens.length - state.tokens.findLastIndex((token) => token.type === "tr_open");
  const columns = Math.floor(sinceRow / 3) - 1;
  return columns > lineText(state, line).length + 8;
}
