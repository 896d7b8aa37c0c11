import type { MarkdownIt, StateBlock, StateInline } from "markdown-it";
import { continues, indentOf, INTERRUPTS, lineText, pushLeaf } from "./lines.js";

/** A longer formula stays text. */
const MAX_MATH_LENGTH = 4000;

// A single dollar is left out: it is far more often a price.
const CLOSERS: Record<string, string | undefined> = { $$: "$$", "\\(": "\\)", "\\[": "\\]" };
const LOOKS_LIKE_TEX = /[=^_+<>{]|\\[a-z]/i;

/** The delimiter that ends a formula which starts at this position, if one does. */
export function mathCloser(source: string, position: number): string | undefined {
  const first = source[position];
  return first === "$" || first === "\\" ? CLOSERS[source.slice(position, position + 2)] : undefined;
}

export function math(md: MarkdownIt): void {
  md.block.ruler.before("lheading", "math", mathLines, INTERRUPTS);
  md.inline.ruler.before("escape", "math", inlineMath);
}

/** Keeps a formula's lines together as one paragraph, though some look like bullets or underlines. */
function mathLines(state: StateBlock, line: number, endLine: number, silent: boolean): boolean {
  let text = lineText(state, line);
  const closer = /^(\$\$|\\\[)($|\s*\\[a-z])/.test(text) && mathCloser(text, 0);
  if (!closer || text.includes(closer, 2) || indentOf(state, line) > 3) return false;
  if (silent) return true;
  let end = line + 1;
  for (let last = ""; !last.includes(closer) && continues(state, end, endLine); end++) {
    last = lineText(state, end);
    text += `\n${last}`;
  }
  pushLeaf(state, "p", text, line, end);
  return true;
}

function inlineMath(state: StateInline, silent: boolean): boolean {
  const { src, pos } = state;
  const closer = mathCloser(src, pos);
  if (!closer) return false;
  const end = find(state, closer, pos + 2) + 2;
  if (end > state.posMax || end - pos > MAX_MATH_LENGTH) return false;
  const tex = src.slice(pos + 2, end - 2);
  if (!tex.trim()) return false;

  const standsAlone = (src[pos - 1] ?? "\n") === "\n" && (src[end] ?? "\n") === "\n";
  // Brackets are also escaped to keep them from being a link, as in \[1\].
  if (closer === "\\]" && !LOOKS_LIKE_TEX.test(tex) && !(standsAlone && /^\s/.test(tex))) return false;
  if (!silent) {
    const token = state.push("math", "", 0);
    token.content = tex.trim();
    token.info = closer === "\\]" || (closer === "$$" && standsAlone) ? "display" : "";
  }
  state.pos = end;
  return true;
}

/** The last search for each closer, so that a run of openers does not repeat it. */
const searches = new WeakMap<StateInline, Record<string, { from: number; at: number }>>();

function find(state: StateInline, closer: string, from: number): number {
  const known = searches.get(state) ?? {};
  searches.set(state, known);
  let search = known[closer];
  if (!search || from < search.from || from > search.at) {
    const at = state.src.indexOf(closer, from);
    search = known[closer] = { from, at: at < 0 ? Infinity : at };
  }
  return search.at;
}
