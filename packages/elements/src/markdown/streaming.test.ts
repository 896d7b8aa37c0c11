import { expect } from "chai";
import { all, until } from "../test/dom.js";
import { append, content, finish, htmlOf, show, texts } from "./test/harness.js";

/** What a person sees after each UTF-16 unit. */
async function frames(text: string): Promise<string[]> {
  const element = await show("", { streaming: true });
  const seen: string[] = [];
  const look = () => seen.push(content(element).textContent.trim());
  await append(element, text.split(""), look);
  await finish(element);
  look();
  return seen;
}

describe("half-written syntax", () => {
  for (const text of [
    "use my_var and 2 * 3",
    "2*3 and x**2, *.ts or a[0] < b",
    "It costs $5 to $10!",
    "Some **bold and *nested* words**, _more_, ***both*** and ~~none~~.",
    "**注意：**请重试",
    "Run `a * b` or ``c`d`` now",
    'See [the **docs**](https://example.com/a_(b) "Title") and [1] or <https://example.com>.',
    "An ![image](data:image/png;base64,AA) &amp; a \\* star<br>here",
    "# Title\n\ntext\n- one\n- two\n\n10. ten\n11. eleven\n\n---\n\n> quote\n> more",
    "- [ ] open\n- [x] done",
    "Intro\n| a | b |\n|:--|--:|\n| **1** | `2` |\n| 3 | 4 |\n\nend",
    "```text\nlet a = `b`;\n\n**c**\n```\n\nend",
    "<details>\n<summary>More</summary>\n\nbody\n</details>\n\nend",
    "some text\n\n[unused]: https://example.com\n",
    "**$5** or *&lt;6*",
    "A 😀 and 𝒳",
  ]) {
    it(`only ever adds to what is shown of ${JSON.stringify(text)}`, async () => {
      const seen = await frames(text);
      seen
        .slice(1)
        .forEach((frame, index) => expect(frame.slice(0, seen[index]!.length)).to.equal(seen[index]));
      expect(seen.filter((frame) => /\p{Surrogate}/u.test(frame))).to.eql([]);
      expect(new Set(seen).size).to.be.above(4);
    });
  }

  it("is shown as what it will become", async () => {
    const html = await htmlOf("**bold *and `co", { streaming: true });
    expect(html).to.equal("<p><strong>bold <em>and <code>co</code></em></strong></p>");
    expect(await htmlOf("[label](https://exa", { streaming: true })).to.equal("<p><a>label</a></p>");
  });

  it("holds back a formula until it closes", async () => {
    for (const text of ["a \\(x^", "a\n\n$$\n\\frac{1}", "a\n\n\\[\nx\n=\n"]) {
      expect(content(await show(text, { streaming: true })).textContent.trim()).to.equal("a");
    }
  });

  it("is shown as written once the stream ends", async () => {
    expect((await frames("**never [closed `")).at(-1)).to.equal("**never [closed `");
  });
});

describe("finished blocks", () => {
  const lines = (count: number, line: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => line(index));
  const cases: Record<string, [start: string, pieces: string[], selector: string]> = {
    paragraphs: ["", lines(120, (n) => `Text **${n}** [1]\n\n`), "p"],
    "a list": ["", lines(120, (n) => `${n + 1}. item *${n}*\n`), "li"],
    "a nested list in a quote": ["> - top\n", lines(120, (n) => `>   - item ${n}\n`), "li li"],
    "a table": ["| a | b |\n|-|-|\n", lines(120, (n) => `| ${n} | \`x\` |\n`), "tbody tr"],
    "a fence in a list": ["1. Run:\n   ```js\n", lines(120, (n) => `   let a = ${n}; /* b */\n`), ".line"],
  };
  before(async () => {
    const element = await show("```js\nlet a\n```");
    await until(() => all(element, ".hljs-keyword").length > 0);
  });

  for (const [name, [start, pieces, selector]] of Object.entries(cases)) {
    it(`are never touched again in ${name}`, async () => {
      const element = await show(start, { streaming: true });
      const touched: MutationRecord[] = [];
      const observer = new MutationObserver((records) => touched.push(...records));
      const finished: Element[] = [];
      for (const [index, piece] of pieces.entries()) {
        await append(element, piece.match(/[^]{1,5}/g)!);
        finished.push(content(element).querySelectorAll(selector)[index]!);
        observer.observe(finished[index]!, {
          subtree: true,
          childList: true,
          characterData: true,
          attributes: true,
        });
      }
      await finish(element);
      expect(touched.length + observer.takeRecords().length).to.equal(0);
      expect(finished.filter((node) => node.isConnected)).to.have.length(pieces.length);
    });
  }

  it("change when a list turns loose", async () => {
    const element = await show("", { streaming: true });
    await append(element, "- a\n- b\n- c\n\n- d\n- e\n- f\n");
    expect(texts(element, "li > p")).to.eql([..."abcdef"]);
  });

  it("change when a reference is defined, and then only where it is used", async () => {
    const element = await show("", { streaming: true });
    await append(element, "See [a].\n\nOther [b]\n\nMore\n\n");
    const other = all(element, "p")[1]!.firstChild!;
    await append(element, "[a]: /first\n\n[a]: /second\n\nend\n");
    expect(all(element, "a").map((link) => link.getAttribute("href"))).to.eql(["/first"]);
    expect(other.isConnected).to.equal(true);
  });

  it("leave <details> as the person set it", async () => {
    const element = await show("<details>\n\na", { streaming: true });
    all(element, "summary")[0]!.click();
    await append(element, "b\n\nc\n</details>\n\nd");
    expect(all<HTMLDetailsElement>(element, "details")[0]?.open).to.equal(true);
  });
});

it("resolves a reference that is defined at the far end of a very long text", async () => {
  const element = await show(`[a]\n\n${"filler\n\n".repeat(1200)}[a]: /far`);
  expect(texts(element, "a[href='/far']")).to.eql(["a"]);
  expect(all(element, "p")).to.have.length(1201);
});

it("catches up with an endless paragraph, which it does not parse for every chunk", async () => {
  const element = await show("word ".repeat(4000), { streaming: true });
  await append(element, ["last"]);
  await until(() => content(element).textContent.endsWith("last"));
});
