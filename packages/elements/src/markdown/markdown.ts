import { ReactiveElement } from "lit";
import { property } from "lit/decorators.js";
import MarkdownIt from "markdown-it";
import type { Source } from "../../../transport/src/protocol/conversation.js";
import type { MarkdownStrings } from "./strings.js";

export type FenceRenderer = (fence: { code: string; language: string }) => Node | Promise<Node>;

const parser = new MarkdownIt();

/** Markdown, whole or still arriving, as plain HTML. */
export class AssistantMarkdown extends ReactiveElement {
  @property() text = "";
  @property({ type: Boolean }) streaming = false;
  @property({ attribute: false }) sources: readonly Source[] | undefined;
  @property({ attribute: false }) imageOrigins: readonly string[] | undefined;
  @property({ attribute: false }) fenceRenderers: Readonly<Record<string, FenceRenderer>> | undefined;
  @property({ attribute: false }) strings: Partial<MarkdownStrings> | undefined;

  protected override updated(): void {
    const open: ParentNode[] = [this.renderRoot];
    this.renderRoot.replaceChildren();
    for (const token of parser.parse(this.text, {}).flatMap((block) => block.children ?? block)) {
      const parent = open.at(-1);
      if (token.nesting > 0) open.push(parent?.appendChild(document.createElement(token.tag)) ?? this);
      else if (token.nesting < 0) open.pop();
      else parent?.append(token.content);
    }
  }
}

if (globalThis.customElements && !customElements.get("assistant-markdown")) {
  customElements.define("assistant-markdown", AssistantMarkdown);
}
