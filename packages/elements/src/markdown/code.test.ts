import { expect } from "chai";
import { all, textOf, until } from "../test/dom.js";
import type { FenceRenderer } from "./markdown.js";
import { append, finish, show, texts } from "./test/harness.js";

describe("code", () => {
  it("is labelled with its language, and coloured", async () => {
    const element = await show("```py title=a.py\nreturn '<b>'\n```");
    await until(() => all(element, ".hljs-keyword").length > 0);
    expect(texts(element, "[part=code-language], .hljs-keyword, .hljs-string")).to.eql([
      "py",
      "return",
      "'<b>'",
    ]);
    expect(texts(element, "pre")).to.eql(["return '<b>'\n"]);
  });

  it("keeps the colour of a comment over many lines, and leaves it at the comment's end", async () => {
    const element = await show(`\`\`\`js\n/*\n${"let a\n".repeat(70)}*/\nconst b\n\`\`\``);
    await until(() => all(element, ".hljs-comment").length === 72);
    expect(texts(element, ".hljs-keyword")).to.eql(["const"]);
  });

  it("stays plain in a language that it does not know", async () => {
    const element = await show("```constructor\nlet a\n```\n\n```js\nlet b\n```");
    await until(() => all(element, ".hljs-keyword").length > 0);
    expect(all(element, "pre").map((pre) => all(pre, ".hljs-keyword").length)).to.eql([0, 1]);
  });

  it("scrolls sideways to the end of a long line", async () => {
    const [pre] = all(await show(`\`\`\`\n${"x".repeat(1000)}\n\`\`\``), "pre");
    expect(pre!.scrollWidth).to.be.above(5000);
  });
});

describe("a fence renderer", () => {
  const figure: FenceRenderer = ({ code, language }) =>
    Object.assign(document.createElement("figure"), { textContent: `${language}:${code}` });

  it("is called once, when its fence is complete, and its node stays in the light DOM", async () => {
    const calls: string[] = [];
    const chart: FenceRenderer = (fence) => (calls.push(fence.code), figure(fence));
    const element = await show("", { streaming: true, fenceRenderers: { chart } });
    await append(element, "```chart\na\nb\n");
    expect(calls).to.eql([]);
    expect(texts(element, "pre")).to.eql(["a\nb\n"]);
    await append(element, "```\n\nmore\n\ntext");
    await finish(element);
    await until(() => document.querySelector("figure"));
    expect(calls).to.eql(["a\nb\n"]);
    expect(textOf(element)).to.equal("chart:a b moretext");
  });

  it("is slotted through our own shadow roots, and no further", async () => {
    const page = document.body.appendChild(document.createElement("div")).attachShadow({ mode: "open" });
    const outer = page.appendChild(document.createElement("assistant-outer"));
    const inner = outer.attachShadow({ mode: "open" }).appendChild(document.createElement("assistant-inner"));
    const element = await show("```chart\na\n```", { fenceRenderers: { chart: figure } });
    inner.attachShadow({ mode: "open" }).append(element);
    const drawn = await until(() => page.querySelector("figure"));
    expect(drawn.parentElement).to.equal(outer);
    expect(drawn.checkVisibility()).to.equal(true);
    element.remove();
    expect([outer.children.length, inner.children.length]).to.eql([0, 0]);
  });

  it("has its node taken away with the fence, even if that arrives late", async () => {
    const late = Promise.withResolvers<Node>();
    const fenceRenderers = { chart: figure, slow: () => late.promise };
    const element = await show("```chart\na\n```\n```slow\nb\n```", { fenceRenderers });
    await until(() => element.querySelector("figure"));
    element.text = "gone";
    await element.updateComplete;
    late.resolve(new Text("late"));
    await new Promise((resolve) => setTimeout(resolve));
    expect(element.childNodes).to.have.length(0);
  });

  it("leaves the code, with a note, when it fails", async () => {
    const element = await show("```chart\na\n```", {
      fenceRenderers: { chart: () => Promise.reject("on purpose") },
    });
    const slot = await until(() => all(element, ".failed")[0]);
    expect(getComputedStyle(slot, "::before").content).to.contain("Could not be drawn");
    expect(all(element, "pre")[0]?.checkVisibility()).to.equal(true);
  });
});
