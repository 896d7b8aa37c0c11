import type { Meta, StoryObj } from "@storybook/web-components-vite";
import { html } from "lit";
import { all, part, until } from "../../packages/elements/src/test/dom.js";
import { code, showcase } from "./texts.js";

const meta: Meta = {
  title: "Markdown",
  args: { streaming: false },
  render: ({ text, streaming }) =>
    html`<assistant-markdown
      style="max-width: 736px; margin: auto; padding: 16px"
      .text=${text}
      .streaming=${streaming}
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
