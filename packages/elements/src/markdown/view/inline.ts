import type { Token } from "markdown-it";
import { MAX_DEPTH, MAX_INLINE_LENGTH } from "../syntax/limits.js";
import { parser } from "../syntax/parser.js";
import { withoutUndecidedEnd } from "../syntax/unfinished-inline.js";
import type { Context } from "./context.js";
import { imageView, linkView } from "./links.js";
import { mathView } from "./math.js";
import { h, type View } from "./nodes.js";

export function inlineViews(
  { text, growing }: { text: string; growing?: boolean },
  context: Context,
): View[] {
  if (text.length > MAX_INLINE_LENGTH) return [text];
  // Brackets become a link if their label is defined later.
  if (text.includes("]")) context.memo.provisional();
  const source = growing ? withoutUndecidedEnd(text) : text;
  const tokens: Token[] = [];
  parser.inline.parse(source, parser, { references: context.references, growing: growing && source }, tokens);

  const top: View[] = [];
  const open = [top];
  for (const token of tokens) {
    const siblings = open.at(-1) ?? top;
    if (token.nesting < 0) {
      open.pop();
    } else if (token.nesting === 0) {
      add(siblings, leafView(token, context));
    } else if (open.length > MAX_DEPTH) {
      open.push(siblings);
    } else {
      const children: View[] = [];
      siblings.push(wrapperView(token, children));
      open.push(children);
    }
  }
  return top;
}

function add(siblings: View[], view: View): void {
  const last = siblings.at(-1);
  if (typeof view === "string" && typeof last === "string") siblings[siblings.length - 1] = last + view;
  else if (view) siblings.push(view);
}

function wrapperView(token: Token, children: View[]): View {
  if (token.tag === "a") return linkView(attribute(token, "href"), attribute(token, "title"), children);
  return h(token.tag === "s" ? "del" : token.tag, {}, children);
}

function leafView(token: Token, context: Context): View {
  switch (token.type) {
    case "softbreak":
      return "\n";
    case "hardbreak":
    case "br":
      return h("br");
    case "code_inline":
      return h("code", { part: "inline-code", dir: "auto" }, [token.content]);
    case "math":
      return mathView(token.content, token.info === "display", context);
    case "image":
      return imageView(attribute(token, "src") ?? "", plainText(token), attribute(token, "title"), context);
    default:
      return token.content;
  }
}

function attribute(token: Token, name: string): string | undefined {
  return token.attrGet(name)?.toString();
}

function plainText(token: Token): string {
  return token.children?.map(plainText).join("") ?? (token.tag === "br" ? "\n" : token.content);
}
