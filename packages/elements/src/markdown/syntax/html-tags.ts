import type { MarkdownIt, StateBlock, StateInline } from "markdown-it";
import type { ContainerFacts } from "./containers.js";
import { continues, indentOf, INTERRUPTS, lineText, pushLeaf, quoteDepth, textStart } from "./lines.js";

const OPEN = /^<details( open(="[a-z]*")?)?>/i;
const CLOSE = /<\/details>$/i;
const SUMMARY = /^<summary>/i;
const SUMMARY_END = /<\/summary>/i;
const BREAK = /<br ?\/?>/iy;

/** The `<details>` being parsed, innermost last, each with the line after its closing tag once that is met. */
const openDetails = new WeakMap<StateBlock, { quotes: number; end?: number }[]>();
const innermost = (state: StateBlock) => openDetails.get(state)?.at(-1);

/** The only HTML that means anything: `<br>`, and `<details>` with its `<summary>`. */
export function htmlTags(md: MarkdownIt): void {
  md.block.ruler.before("table", "details_closed", leaveClosedDetails);
  md.block.ruler.before("lheading", "details", details, INTERRUPTS);
  md.block.ruler.before("lheading", "details_line", detailsLine, INTERRUPTS);
  md.inline.ruler.push("br", lineBreak);
}

function details(state: StateBlock, line: number, endLine: number, silent: boolean): boolean {
  const text = lineText(state, line);
  const tag = OPEN.exec(text);
  if (!tag || indentOf(state, line) > 3) return false;
  if (silent) return true;

  const token = state.push("details_open", "details", 1);
  token.info = tag[1] ? "open" : "";
  token.meta = { contentAt: textStart(state, line) + tag[0].length } satisfies ContainerFacts;
  const stack = openDetails.get(state) ?? [];
  openDetails.set(state, stack);
  stack.push({ quotes: quoteDepth(state, line) });
  readContent(state, text.slice(tag[0].length).trim(), line, endLine);
  if (!innermost(state)?.end) state.md.block.tokenize(state, state.line, endLine);
  state.line = stack.pop()?.end ?? state.line;
  token.map = [line, state.line];
  state.push("details_close", "details", -1);
  return true;
}

function detailsLine(state: StateBlock, line: number, endLine: number, silent: boolean): boolean {
  if (!innermost(state) || indentOf(state, line) > 3) return false;
  const text = lineText(state, line);
  if (!SUMMARY.test(text) && !CLOSE.test(text)) return false;
  if (quoteDepth(state, line) !== innermost(state)?.quotes) return false;
  if (silent) return true;
  readContent(state, text, line, endLine);
  leaveClosedDetails(state, line, endLine);
  return true;
}

/** Reads a summary, some text and the closing tag, each if it is there. */
function readContent(state: StateBlock, text: string, line: number, endLine: number): void {
  let end = line + 1;
  if (SUMMARY.test(text)) {
    for (let last = text; !SUMMARY_END.test(last) && continues(state, end, endLine); end++) {
      last = lineText(state, end);
      text += `\n${last}`;
    }
    const [summary = "", ...rest] = text.replace(SUMMARY, "").split(SUMMARY_END);
    pushLeaf(state, "summary", summary.trim(), line, end);
    text = rest.join("</summary>");
  }
  const body = text.replace(CLOSE, "").trim();
  if (body) pushLeaf(state, "p", body, line, end);
  const current = innermost(state);
  if (current && CLOSE.test(text)) current.end = end;
  state.line = end;
}

// Skipping to the end is the one way out of the parser's loops. `details` then steps back.
function leaveClosedDetails(state: StateBlock, _line: number, endLine: number): boolean {
  if (!innermost(state)?.end) return false;
  state.line = endLine;
  return true;
}

function lineBreak(state: StateInline, silent: boolean): boolean {
  BREAK.lastIndex = state.pos;
  if (!BREAK.test(state.src) || BREAK.lastIndex > state.posMax) return false;
  if (!silent) state.push("br", "br", 0);
  state.pos = BREAK.lastIndex;
  return true;
}
