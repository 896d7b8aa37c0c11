import { createLowlight } from "lowlight";
import { lazy, type Lazy } from "../lazy.js";
import type { Block } from "../stream/blocks.js";
import { aliases, grammars } from "./languages.js";
import { h, type View } from "./nodes.js";

type Highlighter = (line: Block, previous: Block | undefined) => View[];
type Token = ReturnType<typeof lowlight.highlight>["children"][number];

/** Grammars are regular expressions, some of which take quadratic time. */
const MAX_LINE_LENGTH = 500;
/** Of a long comment or string, only this many first and last lines are read again. */
const CARRIED_LINES = 3;

const lowlight = createLowlight();
const highlighters = new Map<string, Lazy<Highlighter>>();
/** For a line that ends inside a comment, string or the like: the lines since that began. */
const carried = new WeakMap<Block, string[]>();

/** Nothing while the language's grammar loads. */
export function highlighterFor(language: string): Highlighter | "none" | undefined {
  const name = aliases.get(language) ?? language;
  const load = Object.hasOwn(grammars, name) && grammars[name];
  if (!load) return "none";
  const highlighter =
    highlighters.get(name) ??
    lazy<Highlighter>(async () => {
      lowlight.register(name, (await load()).default);
      return (line, previous) => highlightLine(name, line, previous);
    });
  highlighters.set(name, highlighter);
  return highlighter.request();
}

/** A line's colours depend only on the lines before it, so they are final as soon as the line is. */
function highlightLine(language: string, line: Block, previous: Block | undefined): View[] {
  const before = (previous && carried.get(previous)) ?? [];
  if (line.text.length > MAX_LINE_LENGTH) {
    carried.set(line, before);
    return [line.text];
  }
  const lead = before.join("");
  const { children } = lowlight.highlight(language, lead + line.text);
  if (children.at(-1)?.type === "element") {
    const lines = [...before, line.text];
    if (lines.length > 2 * CARRIED_LINES) lines.splice(CARRIED_LINES, 1);
    carried.set(line, lines);
  }
  return viewsAfter(children, { skip: lead.length });
}

function viewsAfter(tokens: Token[], cursor: { skip: number }): View[] {
  return tokens.flatMap((token): View[] => {
    if (token.type === "text") {
      const text = token.value.slice(cursor.skip);
      cursor.skip = Math.max(0, cursor.skip - token.value.length);
      return text ? [text] : [];
    }
    if (token.type !== "element") return [];
    const children = viewsAfter(token.children, cursor);
    const classes = token.properties.className as string[];
    return children.length > 0 ? [h("span", { class: classes.join(" ") }, children)] : [];
  });
}
