import type { Meta, StoryObj } from "@storybook/web-components-vite";
import { html } from "lit";
import type { FenceRenderer } from "../../packages/elements/src/markdown/markdown.js";
import { all, part, until } from "../../packages/elements/src/test/dom.js";
import { code, showcase } from "./texts.js";

const meta: Meta = {
  title: "Markdown",
  component: "assistant-markdown",
  args: { streaming: false },
  render: ({ text, streaming, sources, fenceRenderers }) =>
    html`<assistant-markdown
      style="max-width: 736px; margin: auto; padding: 16px"
      .text=${text}
      .streaming=${streaming}
      .sources=${sources}
      .fenceRenderers=${fenceRenderers}
    ></assistant-markdown>`,
};

export default meta;

export const Everything: StoryObj = {
  args: { text: showcase },
  play: async ({ canvasElement }) => void (await until(() => all(canvasElement, "math").length === 2)),
};

export const HalfWritten: StoryObj = {
  args: { text: code[1].slice(0, 190), streaming: true },
  play: async ({ canvasElement }) => void (await part(canvasElement, "code-block")),
};

export const LongTable: StoryObj = {
  args: {
    text: ["| # | Order | Total |", "| --: | --- | --: |"]
      .concat(
        Array.from(
          { length: 80 },
          (_, row) => `| ${row + 1} | Order A-${1000 + row * 7} | $${row * 13}.00 |`,
        ),
      )
      .join("\n"),
  },
  play: async ({ canvasElement }) => void (await part(canvasElement, "table")),
};

export const RightToLeft: StoryObj = {
  args: {
    text: "Each block has its own direction.\n\nלכל פסקה כיוון משלה.\n\n- البند الأول\n- البند الثاني\n\n> ציטוט",
  },
  play: async ({ canvasElement }) => void (await part(canvasElement, "blockquote")),
};

export const Sources: StoryObj = {
  args: {
    text: "Returns are free for thirty days [1], except on sale items [2].",
    sources: [
      { url: "https://shop.example/returns", title: "Returns policy" },
      { title: "terms-of-sale.pdf" },
    ],
  },
  play: async ({ canvasElement }) => void (await part(canvasElement, "sources")),
};

const progress: FenceRenderer = ({ code }) =>
  Object.assign(document.createElement("progress"), { value: Number(code), ariaLabel: "Upload" });

export const DrawnFence: StoryObj = {
  args: { text: "The page draws this fence itself:\n\n```progress\n0.6\n```", fenceRenderers: { progress } },
  play: async ({ canvasElement }) => void (await until(() => canvasElement.querySelector("progress"))),
};
