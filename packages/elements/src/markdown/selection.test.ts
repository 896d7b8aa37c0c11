import { expect } from "chai";
import { all, until } from "../test/dom.js";
import type { AssistantMarkdown } from "./markdown.js";
import { append, content, finish, show } from "./test/harness.js";

/** Selects the last "these" that is shown. */
async function select(element: AssistantMarkdown, direction = "forward"): Promise<void> {
  const text = all(element, "[part=markdown] *")
    .flatMap((node) => [...node.childNodes])
    .findLast((node) => node.nodeValue?.includes("these"))!;
  const start = text.nodeValue!.lastIndexOf("these");
  const [anchor, focus] = direction === "forward" ? [start, start + 5] : [start + 5, start];
  getSelection()!.setBaseAndExtent(text, anchor, text, focus);
  await new Promise((resolve) => document.addEventListener("selectionchange", resolve, { once: true }));
}

describe("a selection", () => {
  for (const [place, start, rest] of [
    ["the growing paragraph", "Pick these words", " and **more** at www.example.com\n\nNext"],
    ["bold that is not closed yet", "**Pick these words", " here** and on"],
    ["emphasis that never closes", "*Pick these words", " here\n\nNext"],
    ["a list", "- Pick these words", " here\n  - nested\n- next\n"],
    ["a list that turns loose", "- Pick these words\n", "\n- next\n"],
    ["a paragraph that turns into a heading", "Pick these words\n", "===\n"],
    ["a paragraph whose reference is defined later", "See [1] and these words", "\n\n[1]: /a\n"],
    ["a table", "a|b\n-|-\n| Pick these words", ` | c |\n${"d|e\n".repeat(60)}`],
    ["a fence", "```\nPick these words", " here\nnext\n```\n"],
  ] as const) {
    it(`survives in ${place}`, async () => {
      const element = await show(start, { streaming: true });
      await select(element);
      await append(element, rest);
      await finish(element);
      expect(getSelection()!.toString()).to.equal("these");
    });
  }

  it("survives in a line of code whose colours change", async () => {
    const element = await show("```js\nlet a = these", { streaming: true });
    await until(() => all(element, ".hljs-keyword").length > 0);
    await select(element);
    await append(element, "(1)");
    expect(all(element, ".hljs-title")).to.have.length(1);
    expect(getSelection()!.toString()).to.equal("these");
  });

  it("keeps its direction, and its place among equal words", async () => {
    const element = await show("[1] these or these", { streaming: true });
    await select(element, "backward");
    await append(element, " or these\n\n[1]: /a\n");
    const [range] = getSelection()!.getComposedRanges({ shadowRoots: [element.shadowRoot!] });
    expect(range!.startContainer.nodeValue?.slice(0, range!.startOffset)).to.equal(" these or ");
    expect([getSelection()!.toString(), getSelection()!.direction]).to.eql(["these", "backward"]);
  });

  it("is left alone when it is somewhere else", async () => {
    const [other, element] = [await show("these"), await show("- these\n", { streaming: true })];
    await select(other);
    await append(element, "\n- next\n");
    const [range] = getSelection()!.getComposedRanges({ shadowRoots: [other.shadowRoot!] });
    expect(content(other).contains(range!.startContainer)).to.equal(true);
  });
});
