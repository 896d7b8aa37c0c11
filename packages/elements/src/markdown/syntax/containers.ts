import type { MarkdownIt } from "markdown-it";
import { indentOf, textStart } from "./lines.js";

/** What the stream needs to know of a container, beyond markdown-it's tokens. */
export type ContainerFacts = {
  /** Where its content starts in the source. Absent if its first line cannot be used to open it again. */
  contentAt?: number;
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
      if (!state.isEmpty(line) && indentOf(state, line) === 0) facts.contentAt = textStart(state, line);
      opener.meta = facts;
    }
    tokenize(state, line, endLine);
    facts.spread = !state.tight;
    facts.endsBlank = state.line - line > 1 && state.isEmpty(state.line - 1);
  };
}
