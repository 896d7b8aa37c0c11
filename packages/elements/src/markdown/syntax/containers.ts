import type { MarkdownIt } from "markdown-it";
import { indentOf, textStart } from "./lines.js";

/** What the stream needs to know of a container, beyond markdown-it's tokens. */
export type ContainerFacts = {
  /** Where its content starts in the source. Absent for an item whose first line is empty. */
  contentAt?: number;
  /** The item starts with indented code, so the spaces after its marker are not its own. */
  startsWithCode?: boolean;
  /** A blank line lies between two of its blocks. */
  spread?: boolean;
  endsBlank?: boolean;
};

/** Notes those facts on each quote and list item, as the parser enters and leaves it. */
export function containers(md: MarkdownIt): void {
  const tokenize = md.block.tokenize.bind(md.block);
  md.block.tokenize = (state, line, endLine) => {
    const opener = state.tokens.at(-1);
    const facts: ContainerFacts = {};
    if (opener?.type === "blockquote_open") {
      facts.contentAt = state.bMarks[line];
      opener.meta = facts;
    } else if (opener?.type === "list_item_open") {
      if (!state.isEmpty(line)) facts.contentAt = textStart(state, line);
      facts.startsWithCode = indentOf(state, line) > 0;
      opener.meta = facts;
    }
    tokenize(state, line, endLine);
    facts.spread = !state.tight;
    facts.endsBlank = state.line - line > 1 && state.isEmpty(state.line - 1);
  };
}
