import { checkIcon, copyIcon } from "../../shared/icons.js";
import { lazy } from "../lazy.js";
import { childAt, type Block } from "../stream/blocks.js";
import type { Context } from "./context.js";
import { iconView } from "./links.js";
import { h, type View } from "./nodes.js";

const highlighter = lazy(() => import("./highlight.js"));
const PLAIN = /^(|text|txt|plain|plaintext)$/;

export function codeView(block: Block, context: Context): View {
  const { strings } = context;
  const language = block.info;
  const plain = h("div", { part: "code-block", dir: "ltr" }, [
    h("div", { part: "code-header" }, [
      h("span", { part: "code-language" }, [language || strings.code]),
      h("button", { type: "button", part: "code-copy" }, [
        iconView(copyIcon),
        iconView(checkIcon),
        h("span", { "aria-live": "polite" }, [strings.copy]),
      ]),
    ]),
    h("pre", { part: "code", tabindex: "0" }, [
      h("code", { class: language ? `language-${language}` : undefined }, lineViews(block, context)),
    ]),
  ]);
  const code = () => [...(block.settled ?? []), ...block.children].map(({ text }) => text).join("");
  return (!block.growing && context.drawFence(language, code, plain)) || plain;
}

// Each line is a box of its own, so a new one does not make the browser lay out the others again.
function lineViews(block: Block, { memo }: Context): View[] {
  const language = block.info.toLowerCase();
  const highlight = PLAIN.test(language) ? "none" : highlighter.request()?.highlighterFor(language);
  if (!highlight) memo.provisional();
  return memo.series(block, {
    variant: highlight,
    item: (line, index) => {
      const content =
        typeof highlight === "function" ? highlight(line, childAt(block, index - 1)) : [line.text];
      return [h("span", { class: "line" }, content)];
    },
    group: (lines) => [h("span", { class: "lines" }, lines)],
  });
}
