import type { MarkdownIt, StateInline } from "markdown-it";

const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3001-\u303f\u30fc\uff01-\uff65]/u;

/**
 * CommonMark wants a space outside a marker that has punctuation inside it, as in `**注意：**请`.
 * These scripts have no spaces, so beside them a marker needs none.
 */
export function cjkEmphasis(md: MarkdownIt): void {
  md.inline.State = class extends md.inline.State {
    override scanDelims(start: number, canSplitWord: boolean): ReturnType<StateInline["scanDelims"]> {
      const run = super.scanDelims(start, canSplitWord);
      const before = this.src[start - 1] ?? " ";
      const after = this.src[start + run.length] ?? " ";
      if (canSplitWord && CJK.test(before + after)) {
        run.can_open = /\S/.test(after);
        run.can_close = /\S/.test(before);
      }
      return run;
    }
  };
}
