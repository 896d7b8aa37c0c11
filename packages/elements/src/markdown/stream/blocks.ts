import type { Env, Token } from "markdown-it";
import type { ContainerFacts } from "../syntax/containers.js";
import { parser } from "../syntax/parser.js";

export type References = NonNullable<Env["references"]>;

/** A block whose inline text is not parsed yet. */
export interface Block extends ContainerFacts {
  /** An HTML tag, or `root`, `fence`, `line` (of code) or `definition`. */
  type: string;
  /** Its first line, and the line after its last, in the source that it was parsed from. */
  line: number;
  end: number;
  text: string;
  /** The first of its children, which no later text can change. Every parse shares this one growing array. */
  settled?: Block[];
  /** The rest of its children. */
  children: Block[];
  /** A fence's language, a list's first number, a cell's alignment, a definition's label, or `open`. */
  info: string;
  head?: Block;
  loose?: boolean;
  /** More may yet be added to its text, or to a fence's lines. */
  growing?: boolean;
}

export interface ParsedBlocks {
  root: Block;
  definitions: Block[];
  references: References;
}

export function parseBlocks(source: string): ParsedBlocks {
  const tokens: Token[] = [];
  const references = Object.create(null) as References;
  parser.block.parse(source, parser, { references }, tokens);

  const root = createBlock("root", 0, Infinity);
  const ancestors: Block[] = [];
  const definitions: Block[] = [];
  let parent = root;
  for (const token of tokens) {
    if (token.tag === "thead" || token.tag === "tbody") continue;
    if (token.type === "inline") {
      parent.text = token.content;
    } else if (token.nesting < 0) {
      if (isList(parent)) parent.loose = isLoose(parent.children);
      if (parent.type === "table") parent.head = parent.children.shift();
      parent = ancestors.pop() ?? root;
    } else {
      const block = blockOf(token, parent);
      parent.children.push(block);
      if (block.type === "definition") definitions.push(block);
      if (token.nesting === 0) continue;
      ancestors.push(parent);
      parent = block;
    }
  }
  return { root, definitions, references };
}

export function isList({ type }: Block): boolean {
  return type === "ul" || type === "ol";
}

export function childCount(block: Block): number {
  return (block.settled?.length ?? 0) + block.children.length;
}

export function childAt({ settled, children }: Block, index: number): Block | undefined {
  return settled?.[index] ?? children[index - (settled?.length ?? 0)];
}

/** The block, its last child, that one's last child, and so on. */
export function spineOf(root: Block): Block[] {
  const spine: Block[] = [];
  for (let block: Block | undefined = root; block; block = block.children.at(-1)) spine.push(block);
  return spine;
}

function createBlock(type: string, line: number, end: number, text = ""): Block {
  return { type, line, end, text, children: [], info: "" };
}

function blockOf(token: Token, parent: Block): Block {
  const [line, end] = token.map ?? [parent.line, parent.end];
  if (token.tag === "code") return codeBlock(token, line, end);
  if (token.type === "reference_definition") {
    return { ...createBlock("definition", line, end), info: String(token.meta?.label) };
  }
  const block = createBlock(token.tag, line, end, token.content);
  if (token.tag === "details") block.info = token.info;
  else block.info = String(token.attrs?.[0]?.[1] ?? "").replace("text-align:", "");
  // The parser never enters an empty item that a blank line follows.
  if (token.tag === "li") block.endsBlank = end - line > 1;
  return Object.assign(block, token.meta);
}

function codeBlock(token: Token, line: number, end: number): Block {
  const block = createBlock(token.type === "fence" ? "fence" : "pre", line, end);
  const first = token.type === "fence" ? line + 1 : line;
  const lines = token.content.match(/[^\n]*\n|[^\n]+/g) ?? [];
  block.children = lines.map((text, index) => createBlock("line", first + index, first + index + 1, text));
  block.info = parser.utils.unescapeAll(token.info).trim().split(/\s/, 1)[0] ?? "";
  return block;
}

function isLoose(items: Block[]): boolean {
  return items.some((item, index) => item.spread || (item.endsBlank && index < items.length - 1));
}
