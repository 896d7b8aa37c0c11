import type { StateBlock } from "markdown-it";

/** Where a line's own text starts, past its containers' markers and its indentation. */
export function textStart(state: StateBlock, line: number): number {
  return (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
}

export function lineText(state: StateBlock, line: number): string {
  return state.src.slice(textStart(state, line), state.eMarks[line]).trimEnd();
}

/** Negative when the line lies outside the open container; four or more makes it code. */
export function indentOf(state: StateBlock, line: number): number {
  return (state.sCount[line] ?? 0) - state.blkIndent;
}

export function quoteDepth(state: StateBlock, line: number): number {
  return state.src.slice((state.eMarks[line - 1] ?? -1) + 1, state.bMarks[line]).split(">").length - 1;
}

/** Whether a block that ends at a blank line may take this line too. */
export function continues(state: StateBlock, line: number, endLine: number): boolean {
  return line < endLine && !state.isEmpty(line) && indentOf(state, line) >= 0;
}

/** Adds a block of inline text that spans the lines up to `end`. */
export function pushLeaf(state: StateBlock, tag: string, text: string, line: number, end: number): void {
  const token = state.push(tag, tag, 0);
  token.content = text;
  token.map = [line, end];
  state.line = end;
}

/** The blocks that a rule may interrupt. */
export const INTERRUPTS: { alt: string[] } = { alt: ["paragraph", "reference", "blockquote"] };
