import { expect } from "chai";
import { all, textOf, until } from "../test/dom.js";
import { markdownParts } from "./parts.js";
import { content, htmlOf, show, texts } from "./test/harness.js";

function renders(cases: Record<string, [text: string, html: string]>): void {
  for (const [behaviour, [text, html]] of Object.entries(cases)) {
    it(behaviour, async () => expect(await htmlOf(text)).to.equal(html));
  }
}

describe("text", () => {
  renders({
    "renders headings, emphasis and strikethrough": [
      "# A\n\n**b** *c* ~~d~~ `e`",
      "<h1>A</h1><p><strong>b</strong> <em>c</em> <del>d</del> <code>e</code></p>",
    ],
    "renders task lists": ["- [x] a\n- [ ] b", '<ul><li><input checked=""> a</li><li><input> b</li></ul>'],
    "aligns a table's columns": [
      "a|b\n-|-:\n1|2",
      '<table><thead><tr><th>a</th><th align="right">b</th></tr></thead><tbody><tr><td>1</td><td align="right">2</td></tr></tbody></table>',
    ],
    "makes bold beside Chinese punctuation": ["**注意：**请重试", "<p><strong>注意：</strong>请重试</p>"],
    "makes bold around Japanese brackets": [
      "これは**「重要」**です",
      "<p>これは<strong>「重要」</strong>です</p>",
    ],
    "keeps CommonMark's rule for other scripts": ["**Note:**retry", "<p>**Note:**retry</p>"],
    "decodes entities": ["&lt; &amp; &hearts; &nope;", "<p>&lt; & ♥ &nope;</p>"],
  });

  it("shows a text that replaces another, and nothing for none", async () => {
    const element = await show("- a\n- b\n- c\n\n[x]: /y\n");
    for (const [text, shown] of [
      ["[x]", "[x]"],
      [undefined, ""],
    ]) {
      element.text = text as string;
      await element.updateComplete;
      expect(content(element).textContent).to.equal(shown);
    }
  });

  it("gives each block its own direction", async () => {
    const element = await show(
      "Hello\n\nשלום\n\n- [x] مرحبا\n\n- two\n\n> שלום\n\n| שם |\n|-|\n| Ada |\n\n```\nשלום\n```",
    );
    const directions = (selector: string) =>
      all(element, selector).map((node) => getComputedStyle(node).direction);
    expect(directions("[part=markdown] > p")).to.eql(["ltr", "rtl"]);
    expect(directions("li")).to.eql(["rtl", "ltr"]);
    expect(directions("blockquote, table, td, pre")).to.eql(["rtl", "rtl", "ltr", "ltr"]);
  });

  it("takes a block's direction from its words, not from the code that opens it", async () => {
    const element = await show("`npm` שלום\n\n- `npm` שלום\n\n> `npm` שלום");
    const directions = all(element, "p, li, blockquote").map((node) => getComputedStyle(node).direction);
    expect([...new Set(directions)]).to.eql(["rtl"]);
  });

  it("keeps a number under its heading in a right-to-left table", async () => {
    const element = await show("| שלום |\n|-|\n| 1 |");
    const [heading, number] = all(element, "th, td").map((cell) => {
      const range = new Range();
      range.selectNodeContents(cell);
      return range.getBoundingClientRect().right;
    });
    expect(number).to.be.closeTo(heading!, 1);
  });

  it("numbers a long list through to its end, as one list", async () => {
    const element = await show("7. item\n".repeat(260));
    expect(all(element, "ol").map((list) => list.getAttribute("start"))).to.eql(["7"]);
    expect(all(element, "ol li")).to.have.length(260);
  });

  it("scrolls a table that is too wide, and does not squeeze its cells", async () => {
    const element = await show(`a|b|c|d\n-|-|-|-\n${"so on ".repeat(8)}|退货原因|${"x".repeat(20)}|4`);
    element.style.width = "300px";
    const lineCounts = all(element, "td").map((cell) => {
      const range = new Range();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    });
    expect(lineCounts[0]).to.be.within(2, 3);
    expect(lineCounts[1]).to.equal(1);
    expect(element.scrollWidth).to.equal(300);
  });

  it("keeps a long table's columns in line", async () => {
    const rows = Array.from({ length: 120 }, (_, row) => `| ${"x".repeat(row % 70)} | ${row} |`);
    const element = await show(["| a | b |", "|-|-|", ...rows].join("\n"));
    const lefts = all(element, "tr > :last-child").map((cell) => cell.getBoundingClientRect().left);
    expect(lefts).to.have.length(121);
    expect(new Set(lefts).size).to.equal(1);
  });
});

describe("HTML", () => {
  renders({
    "stays text": [
      "<img src=x onerror=alert(1)>\n\n<script>alert(1)</script>",
      "<p>&lt;img src=x onerror=alert(1)></p><p>&lt;script>alert(1)&lt;/script></p>",
    ],
    "breaks a line at <br>": ["a<br>b<BR />c `<br>`", "<p>a<br>b<br>c <code>&lt;br></code></p>"],
    "folds markdown into <details>": [
      "<details>\n<summary>**S**</summary>\n\n- a\n</details>\nafter",
      "<details><summary><strong>S</strong></summary><ul><li>a</li></ul></details><p>after</p>",
    ],
    "takes <details> on one line": [
      "<details><summary>S</summary>body</details>\nafter",
      "<details><summary>S</summary><p>body</p></details><p>after</p>",
    ],
    "nests <details>, and names one that has no summary": [
      "<details>\n<details>\na\n</details>\nb\n</details>",
      "<details><summary>Details</summary><details><summary>Details</summary><p>a</p></details><p>b</p></details>",
    ],
    "does not end <details> inside a fence": [
      "<details>\n\n```\n</details>\n```\n</details>",
      '<details><summary>Details</summary><pre>"&lt;/details>\\n"</pre></details>',
    ],
    "leaves <details> with other attributes as text": [
      "<details ontoggle=alert(1) open>",
      "<p>&lt;details ontoggle=alert(1) open></p>",
    ],
  });
});

describe("math", () => {
  it("renders each kind of delimiter as MathML", async () => {
    const element = await show("\\(a^2\\) and $$b_1$$\n\n$$\nc\n=\n- d\n$$\n\n\\[\\frac{1}{2}\\]");
    await until(() => all(element, "math").length === 4);
    expect(all(element, "math").map((math) => math.getAttribute("display"))).to.eql([
      null,
      null,
      "block",
      "block",
    ]);
    expect(texts(element, "math")).to.eql(["a2", "b1", "c=−d", "12"]);
  });

  it("shows the source of a formula that is not valid, or that would link or load", async () => {
    const formulas = [
      "\\frac{",
      "\\href{javascript:alert(1)}{x}",
      "\\includegraphics{/p.png}",
      "\\def\\a{\\a\\a}\\a",
    ];
    const element = await show([...formulas, "x"].map((tex) => `$$${tex}$$`).join("\n\n"));
    await until(() => all(element, "math").length > 0);
    expect(texts(element, "[part=math]")).to.eql([...formulas, "x"]);
    expect(all(element, "math, [href], img")).to.have.length(1);
  });

  renders({
    "leaves prices alone": ["It costs $5 to $10.", "<p>It costs $5 to $10.</p>"],
    "leaves escaped brackets alone": ["See \\[1\\].", "<p>See [1].</p>"],
    "leaves code alone": ["`$$a$$`", "<p><code>$$a$$</code></p>"],
  });
});

describe("limits", () => {
  it("stop building elements at about 100,000, and show the rest as it was written", async () => {
    const quotes = Array.from({ length: 6000 }, (_, index) => `${">".repeat(32)} ${index}.\n\n`);
    const element = await show(`${quotes.join("")}**End**`, { hidden: true, streaming: true });
    const { shadowRoot } = element;
    expect(shadowRoot!.querySelectorAll("*").length).to.be.within(100_000, 135_000);
    expect(shadowRoot!.textContent!.match(/\d+\./g)).to.have.length(6000);
    element.text += "  and more";
    await element.updateComplete;
    expect(shadowRoot!.textContent!.slice(-17)).to.equal("**End**  and more");
    element.text = "**Short**";
    await element.updateComplete;
    expect(texts(element, "p, strong")).to.eql(["Short", "Short"]);
  });

  it("leave a table with an endless header as text", async () => {
    const element = await show(`${"|a".repeat(26_000)}\n${"|-".repeat(26_000)}\n`, { hidden: true });
    expect(texts(element, "p, th").map((text) => text.length)).to.eql([52_000, 52_000]);
  });

  it("leave markers past the deepest level as text", async () => {
    const element = await show(`${">".repeat(34)} a\n\nb`);
    expect(all(element, "blockquote")).to.have.length(32);
    expect(texts(element, "p")).to.eql([">> a", "b"]);
  });

  it("split a paragraph of very many lines, also one that goes on from a quote", async () => {
    for (const start of ["", "> "]) {
      const element = await show(start + "a\n".repeat(700));
      expect(texts(element, "p").map((text) => Math.round(text.length / 200))).to.eql([5, 2]);
    }
  });

  it("end a wide table at a row that would be nearly all padding", async () => {
    const element = await show(`${"|a".repeat(40)}\n${"|-".repeat(40)}\n${"|".repeat(41)}\nb\n`);
    expect(all(element, "td")).to.have.length(40);
    expect(texts(element, "p")).to.eql(["b"]);
  });
});

describe("the look", () => {
  const EVERYTHING =
    "[a](/a) `b` \\(c\\) ![d](data:image/png;base64,) ![e](https://other.example/e)\n\n> f\n\n```\ng\n```\n\nh|i\n-|-\n\n<details>";

  it("lists every part that it renders", async () => {
    const element = await show(EVERYTHING, { sources: [{ title: "j" }] });
    const used = new Set(all(element, "[part]").map((node) => node.getAttribute("part")));
    expect([...used]).to.have.members([...markdownParts]);
  });

  it("follows the theme's properties", async () => {
    const element = await show(EVERYTHING);
    element.style.cssText = `--assistant-accent: rgb(1, 0, 0); --assistant-text: rgb(2, 0, 0);
      --assistant-muted: rgb(3, 0, 0); --assistant-border: rgb(4, 0, 0); --assistant-surface: rgb(5, 0, 0);
      --assistant-radius: 3px; --assistant-font-mono: Courier`;
    const style = (selector: string) => getComputedStyle(all(element, selector)[0]!);
    const block = style("[part=code-block]");
    const colours = [
      style("a").color,
      style("p").color,
      style("[part=code-header]").color,
      block.borderTopColor,
      block.backgroundColor,
    ];
    expect(colours).to.eql([1, 2, 3, 4, 5].map((red) => `rgb(${red}, 0, 0)`));
    expect([block.borderRadius, style("code").fontFamily]).to.eql(["3px", "Courier"]);
  });

  it("stays legible under a hostile stylesheet", async () => {
    document.body.appendChild(document.createElement("style")).textContent =
      "* { line-height: 0 } html { font-size: 10px }";
    const paragraph = all(await show("text"), "p")[0]!;
    expect(parseFloat(getComputedStyle(paragraph).fontSize)).to.be.at.least(13);
    expect(paragraph.offsetHeight).to.be.at.least(18);
  });

  it("shows a single line break, in a paragraph and in a tight item", async () => {
    const element = await show("a\nb\n\n- c\n  d");
    expect(all(element, "p, li").map(({ innerText }) => innerText)).to.eql(["a\nb", "c\nd"]);
  });

  it("takes its words from an element of ours around it", async () => {
    const around = Object.assign(document.createElement("assistant-frame"), {
      strings: { copy: "Kopieren" },
    });
    const element = await show("```\na\n```");
    document.body.appendChild(around).append(element);
    await until(() => texts(element, "[part=code-copy]").join() === "Kopieren");
  });

  it("takes its words from `strings`", async () => {
    const element = await show("```\na\n```\n\nb\n\nc\n");
    element.strings = { copy: "Kopieren" };
    await element.updateComplete;
    expect(textOf(all(element, "[part=code-header]")[0]!)).to.equal("CodeKopieren");
  });
});
