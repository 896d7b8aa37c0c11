import { expect } from "chai";
import { all, button, textOf } from "../test/dom.js";
import { content, htmlOf, show } from "./test/harness.js";

const hrefs = (element: Element) => all(element, "a").map((link) => link.getAttribute("href"));

describe("links", () => {
  it("open in a new tab that learns nothing of the page", async () => {
    const [link] = all<HTMLAnchorElement>(await show("[a](https://example.com)"), "a");
    expect([link?.target, link?.rel]).to.eql(["_blank", "noopener noreferrer"]);
  });

  it("stay text when their scheme is not safe", async () => {
    expect(await htmlOf("[x](javascript:alert(1))")).to.equal("<p>[x](javascript:alert(1))</p>");
    const urls = [
      "JaVaScRiPt:a",
      "&#106;avascript:a",
      "javascript&colon;a",
      "data:text/html,a",
      "data:image/png;base64,",
      "file:///a",
      "blob:a",
      "ms-word:a",
    ];
    for (const url of urls) {
      expect(hrefs(await show(`[x](${url}) [y]\n\n[y]: ${url}\n\n<${url}>`)), url).to.eql([]);
    }
  });

  it("cannot hide a scheme behind white space", async () => {
    const element = await show("[a](<java&#9;script:a>) [b](<&#32;javascript:a>) [c](&#1;javascript:a)");
    for (const link of all<HTMLAnchorElement>(element, "a")) expect(link.protocol).to.equal("http:");
    expect(content(element).textContent).to.contain("a");
  });

  it("are made of bare addresses, without the punctuation around them", async () => {
    const element = await show(
      "(https://a.example/x_(y)), **www.b.example/__init__.py**. 见https://c.example。 d@e.example! setup.py `https://f.example`",
    );
    expect(hrefs(element)).to.eql([
      "https://a.example/x_(y)",
      "http://www.b.example/__init__.py",
      "https://c.example",
      "mailto:d@e.example",
    ]);
  });

  it("lead where they say, whatever characters their address has", async () => {
    const element = await show(
      "[a](https://münchen.example/ä) [b](http://[::1]:8080/[x]) [c](<https://c.example/1% 2%20>) [d](https://d.example/\ud800)",
    );
    expect(all<HTMLAnchorElement>(element, "a").map((link) => link.href)).to.eql([
      "https://xn--mnchen-3ya.example/%C3%A4",
      "http://[::1]:8080/%5Bx%5D",
      "https://c.example/1%25%202%20",
      "https://d.example/%EF%BF%BD",
    ]);
    // Chromium would follow encoded brackets too, so only the attribute shows that they are kept.
    expect(hrefs(element)[1]).to.equal("http://[::1]:8080/%5Bx%5D");
  });

  it("in angle brackets are shown decoded, but never as another address", async () => {
    const element = await show("<https://xn--pple-43d.example/%C3%A4%2F%2541/%FF>");
    expect(content(element).textContent).to.equal("https://xn--pple-43d.example/ä%2F%2541/%FF");
  });

  it("are followed unless the host cancels assistant-link", async () => {
    const element = await show("[**a**](#followed) [b](#cancelled)");
    const seen: string[] = [];
    const listening = new AbortController();
    document.body.addEventListener(
      "assistant-link",
      (event) => {
        seen.push(event.detail.href);
        if (event.detail.href === "#cancelled") event.preventDefault();
      },
      listening,
    );
    for (const target of all(element, "strong, a:last-child")) target.click();
    listening.abort();
    expect(seen).to.eql(["#followed", "#cancelled"]);
    expect(location.hash).to.equal("#followed");
  });
});

describe("images", () => {
  // Another origin, but the same test server.
  const other = `http://127.0.0.1:${location.port}`;

  it("wait for consent, one by one", async () => {
    const element = await show(`[![a](${other}/a.png)](#left)\n\n![b](${other}/b.png)\n\nend\n`);
    expect(all(element, "img")).to.eql([]);
    (await button(element, `a Load image from 127.0.0.1:${location.port}`)).click();
    await element.updateComplete;
    expect(all<HTMLImageElement>(element, "img").map(({ src }) => src)).to.eql([`${other}/a.png`]);
    expect(location.hash).not.to.equal("#left");
  });

  it("load once the host lists their origin, and no origin that only looks like it", async () => {
    const element = await show(
      `![a](${other}/a.png) ![b](${other}@other.example/b) ![c](//other.example/c)\n\nend\n`,
    );
    element.imageOrigins = [`${other}/`];
    await element.updateComplete;
    expect(all<HTMLImageElement>(element, "img").map(({ alt }) => alt)).to.eql(["a"]);
    expect(all(element, "[part=image-consent]")).to.have.length(2);
  });

  it("load from the page's own origin and from raster data, but not from SVG data", async () => {
    const element = await show(
      "![a](/a.png) ![b](data:image/png;base64,AA) ![c](data:image/svg+xml;base64,AA)",
    );
    expect(all<HTMLImageElement>(element, "img").map(({ alt }) => alt)).to.eql(["a", "b"]);
  });
});

it("shows sources as numbered citations, linked only if they are on the web", async () => {
  const sources = [
    { url: "https://www.a.example/x", title: "<b>A</b>" },
    {},
    { url: "https://c.example" },
    { url: "javascript:alert(1)", title: "D" },
  ];
  const element = await show("text", { sources });
  expect(all(element, "[part=source]").map(textOf)).to.eql(["1<b>A</b>a.example", "3c.example", "4D"]);
  expect(hrefs(element)).to.eql(["https://www.a.example/x", "https://c.example/"]);
});
