import { isList, spineOf, type Block, type ParsedBlocks } from "./blocks.js";

/**
 * A place from which parsing can go on without the text before it, even inside a list, quote, table or
 * fence. Its preamble is a few lines that open those containers again, each with a placeholder (`#`) for
 * content: parsing the preamble and the tail gives what parsing the whole text would have added.
 */
export interface Bookmark {
  preamble: string[];
  /** The containers that are open there, outermost first. */
  open: Block[];
}

/** Joins a tree parsed from the preamble and the tail to the blocks that were settled before. */
export function graft(root: Block, { preamble, open }: Bookmark): void {
  let block: Block | undefined = root;
  for (const [depth, earlier] of open.entries()) {
    if (!block) return;
    const placeholders = block.children.findLastIndex((child) => child.line < preamble.length) + 1;
    block.children.splice(0, depth + 1 < open.length ? placeholders - 1 : placeholders);
    block.settled = earlier.settled;
    block.loose ||= earlier.loose;
    // A list's placeholder has the number of a later item.
    block.info = earlier.info;
    block = block.children[0];
  }
}

/**
 * Moves the bookmark as far as it can go in a tree parsed from complete lines, and settles the blocks before
 * it. Returns it with the line of `source` where the new tail starts, or nothing if it cannot move.
 */
export function advance(
  { root, definitions }: Omit<ParsedBlocks, "references">,
  source: string,
): { bookmark: Bookmark; line: number } | undefined {
  const lines = source.split("\n");
  const spine = spineOf(root);
  const openers = new Map<number, string>();
  let found: { bookmark: Bookmark; line: number } | undefined;

  for (const [depth, block] of spine.entries()) {
    const last = block.children.at(-1);
    const opening = last && openingLines(block, last, source, lines);
    if (!opening) break;
    // Containers that open on one line share it, and the innermost has the longest version.
    for (const [line, text] of opening) openers.set(line, text);
    const previous = block.children.at(-2);
    if (previous && startsForGood(last, previous, definitions, lines)) {
      const bookmark = { preamble: [...openers.values()], open: spine.slice(0, depth + 1) };
      found = { bookmark, line: last.line };
    }
  }
  for (const block of found?.bookmark.open ?? []) {
    block.settled ??= [];
    for (const child of block.children.splice(0, block.children.length - 1)) block.settled.push(child);
  }
  return found;
}

/** The lines, by number, that open the block again. Nothing if it cannot be entered in the middle. */
function openingLines(
  block: Block,
  last: Block,
  source: string,
  lines: string[],
): [number, string][] | undefined {
  const asWritten = (line: number): [number, string] => [line, lines[line] ?? ""];
  if (block.type === "root") return [];
  if (block.type === "table") return [asWritten(block.line), asWritten(block.line + 1)];
  if (block.type === "pre") return [asWritten(block.line)];
  // With a pipe in it, the opening line could become the header of a table.
  if (block.type === "fence") return lines[block.line]?.includes("|") ? undefined : [asWritten(block.line)];
  const { type, line, contentAt, startsWithCode } = isList(block) ? last : block;
  if (contentAt === undefined) return type === "li" ? [[line, `${lines[line]?.trimEnd()} #`]] : undefined;
  const markers = source.slice(source.lastIndexOf("\n", contentAt - 1) + 1, contentAt);
  return [[line, startsWithCode ? `${markers.trimEnd()} #` : `${markers}#`]];
}

/** A definition may run over several lines, and take back what looked like blocks, up to a blank line. */
function startsForGood(block: Block, previous: Block, definitions: Block[], lines: string[]): boolean {
  if (previous.end > block.line) return false;
  const isBracketedHeading = /^h\d/.test(previous.type) && previous.text.startsWith("[");
  const suspect = isBracketedHeading ? previous : definitions.findLast(({ line }) => line < block.line);
  return !suspect || lines.slice(suspect.end, block.line).some((line) => /^[\s>]*$/.test(line));
}
