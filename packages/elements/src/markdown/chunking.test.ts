import { expect } from "chai";
import fc from "fast-check";
import { all, until } from "../test/dom.js";
import { parseBlocks } from "./stream/blocks.js";
import { append, content, exactly, show, stream } from "./test/harness.js";
import { contentViews } from "./view/blocks.js";
import { Memo } from "./view/memo.js";
import { patch } from "./view/nodes.js";
import { markdownStrings } from "./strings.js";

const marker = fc.constantFrom("", "", "- ", "* ", "1. ", "2) ", "> ", ">", "  ", "   ", "    ", "\t");
const piece = fc.constantFrom(
  ...[
    "",
    "",
    "word",
    "two words",
    "😀",
    "注意：",
    "*",
    "**",
    "_",
    "~~",
    "`",
    "\\",
    "&amp;",
    "[ ] ",
    "www.a.example",
  ],
  ...["```", "```js ", "~~~", "/*", "*/", "# ", "===", "---", "a|b", "-|-", "|", "$$", "\\(x\\)", "<br>"],
  ...[
    "[a]",
    "[a]: /u",
    "[b]:",
    '"title',
    '"',
    "](/v)",
    "![",
    "<details>",
    "</details>",
    "<summary>s</summary>",
  ],
);
const line = fc
  .tuple(
    fc.array(marker, { maxLength: 2 }),
    fc.array(piece, { maxLength: 2 }),
    fc.constantFrom("\n", "\n", "\n", "\r\n", "\r", " "),
  )
  .map((parts) => parts.flat().join(""));
const anyText = fc.array(line, { maxLength: 16, size: "max" }).map((lines) => lines.join(""));
const longText = fc
  .tuple(
    fc.constantFrom("", "a|b\n-|-\n", "```js\n", "- a\n", "<details>\n"),
    line,
    fc.constantFrom("\n", "\n\n"),
    anyText,
  )
  .map(([start, repeated, gap, end]) => start + (repeated.trimEnd() + gap).repeat(110) + end);
const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });

function* cut(text: string, lengths: number[]): Generator<string> {
  for (let start = 0, index = 0; start < text.length; index++) {
    yield text.slice(start, (start += lengths[index % lengths.length]!));
  }
}

/** The element settles blocks even in a whole text, so the reference is one plain parse of all of it. */
function inOnePass(text: string): string {
  const { root, references } = parseBlocks(text.replace(/\r\n?/g, "\n").replace(/(?<!\n)$/, "\n"));
  const context = {
    memo: new Memo(),
    references,
    strings: markdownStrings,
    mayLoadImage: () => true,
    drawFence: () => undefined,
  };
  const box = document.createElement("div");
  box.setAttribute("part", "markdown");
  patch(box, [], contentViews(root, context));
  return exactly(box);
}

describe("however a text is cut into chunks", () => {
  before(async () => {
    const element = await show("\\(x\\)\n```js\nlet a\n```");
    await until(() => all(element, "math, .hljs-keyword").length === 2);
  });

  for (const [name, texts, numRuns] of [
    ["any text", anyText, 600],
    ["a long block", longText, 25],
  ] as const) {
    it(`${name} ends as it does when rendered at once`, async () => {
      const property = fc.asyncProperty(texts, sizes, async (text, lengths) => {
        const [whole, streamed] = [await show(text), await stream(cut(text, lengths))];
        whole.remove();
        streamed.remove();
        expect(exactly(content(streamed))).to.equal(exactly(content(whole)));
        expect(exactly(content(whole))).to.equal(inOnePass(text));
      });
      await fc.assert(property, { seed: 4, numRuns });
    }).timeout(120_000);
  }

  it("what is shown on the way depends only on the text so far", async () => {
    const property = fc.asyncProperty(anyText, sizes, async (text, lengths) => {
      const [whole, streamed] = [await show(text, { streaming: true }), await show("", { streaming: true })];
      await append(streamed, cut(text, lengths));
      whole.remove();
      streamed.remove();
      expect(exactly(content(streamed))).to.equal(exactly(content(whole)));
    });
    await fc.assert(property, { seed: 5, numRuns: 300 });
  }).timeout(120_000);
});
