import type { References } from "../stream/blocks.js";
import type { MarkdownStrings } from "../strings.js";
import type { Memo } from "./memo.js";
import type { View } from "./nodes.js";

/** What turning blocks into views depends on, beside the blocks. */
export interface Context {
  memo: Memo;
  references: References;
  strings: MarkdownStrings;
  mayLoadImage(url: URL): boolean;
  /** The host's rendering of a fence, if it has one for that language. `plain` shows until it is ready. */
  drawFence(language: string, code: () => string, plain: View): View | undefined;
}
