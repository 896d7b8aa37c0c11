import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect, it } from "vitest";
import { PATIENCE, SCRIPT, startSite } from "../../elements/site.js";

const EVERYTHING = `# Title

[A link](https://example.com), \`code\`, &hearts; and \\(\\pmb{x}^2\\).

- [x] Done

> Quoted

\`\`\`js
const a = f("b", 1); // c
\`\`\`

| a | b |
| - | -: |
${"| 1 | 2 |\n".repeat(60)}
<details><summary>More</summary>Text</details>

![A chart](https://other.example/p.png)`;

async function show(page: Page, text: string): Promise<void> {
  await page.evaluate(async (text) => {
    const sources = [{ url: "https://example.com", title: "Source" }];
    const element = Object.assign(document.createElement("assistant-markdown"), { text, sources });
    document.body.replaceChildren(element);
    await element.updateComplete;
  }, text);
}

async function showEverything(page: Page): Promise<void> {
  await show(page, EVERYTHING);
  for (const selector of ["math", ".hljs-keyword", "text=♥"]) await page.locator(selector).waitFor();
}

it("works, styled, under a strict content security policy", async () => {
  const headers = { "content-security-policy": "default-src 'self'; require-trusted-types-for 'script'" };
  const site = await startSite({ body: SCRIPT, headers });
  const page = await site.open();
  const violations: string[] = [];
  page.on(
    "console",
    (message) => /Security Policy|Trusted/.test(message.text()) && violations.push(message.text()),
  );
  await showEverything(page);
  const columns = await page.locator("thead tr").evaluate((row) => getComputedStyle(row).gridTemplateColumns);
  expect(columns.split(" ")).toHaveLength(2);
  expect(
    await page
      .locator("math [style]")
      .last()
      .evaluate((node) => getComputedStyle(node).fontWeight),
  ).toBe("700");
  expect([...violations, ...site.errors]).toEqual([]);
});

it("loads grammars, math and entities only when a text needs them", async () => {
  const page = await (await startSite({ body: SCRIPT })).open();
  const chunks: string[] = [];
  page.on("request", (request) => chunks.push(...(request.url().match(/(?<=chunks\/)[a-z]+/) ?? [])));
  await show(page, "**a** &amp; $5\n\n```\nb\n```");
  await show(page, "```python\nreturn\n```");
  await page.locator(".hljs-keyword").waitFor();
  expect(chunks).toEqual(["highlight", "python"]);
  await showEverything(page);
  expect(chunks.slice(2).sort()).toEqual(["entity", "javascript", "typeset"]);
});

it("keeps the text readable when those cannot be loaded", async () => {
  const site = await startSite({ body: SCRIPT });
  const page = await site.open();
  await page.route("**/chunks/**", (route) => route.abort());
  let warnings = 0;
  page.on("console", (message) => message.text().includes("did not load") && warnings++);
  await show(page, "\\(x^2\\) &hearts;\n```js\nlet a\n```");
  await expect.poll(() => warnings, PATIENCE).toBe(3);
  expect(await page.locator("p, pre").allTextContents()).toEqual(["x^2 &hearts;", "let a\n"]);
  expect(site.errors).toEqual([]);
});

it("requests a remote image only after consent, and without a referrer", async () => {
  const page = await (await startSite({ body: SCRIPT })).open();
  const referrers: (string | undefined)[] = [];
  await page.route("https://other.example/**", (route) => {
    referrers.push(route.request().headers().referer || undefined);
    return route.abort();
  });
  await showEverything(page);
  expect(referrers).toEqual([]);
  await page.getByRole("button", { name: "Load image from other.example" }).press("Enter");
  await expect.poll(() => referrers, PATIENCE).toEqual([undefined]);
});

it("copies a fence's code exactly, by its button or as a selection", async () => {
  const site = await startSite({
    body: SCRIPT,
    device: { permissions: ["clipboard-read", "clipboard-write"] },
  });
  const page = await site.open();
  const code = "if (a < b)\n\n\trun();\n".repeat(30).trimEnd();
  await show(page, `\`\`\`js\n${code}\n\`\`\``);
  await page.getByRole("button", { name: "Copy" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText()), PATIENCE).toBe(code);
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.locator("pre").selectText();
  await page.keyboard.press("Control+c");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText()), PATIENCE).toBe(code);
});

it.for(["light", "dark"] as const)("passes axe on a %s page", async (colorScheme) => {
  const body = `<meta name="color-scheme" content="light dark">${SCRIPT}`;
  const page = await (await startSite({ body, device: { colorScheme } })).open();
  await page.evaluate(() => (document.body.style.background = "Canvas"));
  await showEverything(page);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run('assistant-markdown')");
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`)).toEqual([]);
});

const megabyteOf = (text: string): string => text.repeat(Math.ceil(1_000_000 / text.length));

it.for([
  ["brackets", megabyteOf("[")],
  ["quotes", megabyteOf("> ")],
  ["lists", megabyteOf("- ") + "x"],
  ["emphasis", megabyteOf(`${"*a ".repeat(7000)}${"a* ".repeat(7000)}\n\n`)],
  ["formulas", megabyteOf(`${"\\(".repeat(20_000)}\n\n`)],
  ["quotes that go on without markers", ">".repeat(30) + megabyteOf("some words\n")],
  ["details", megabyteOf("<details>\n")],
])("reads a megabyte of nested %s in many tasks, and shows what follows", async ([, text]) => {
  const site = await startSite({ body: SCRIPT });
  const page = await site.open();
  const { ticks, depth, end } = await page.evaluate(async (text) => {
    let ticks = 0;
    const timer = setInterval(() => ticks++);
    const element = Object.assign(document.createElement("assistant-markdown"), { text });
    await document.body.appendChild(element).updateComplete;
    clearInterval(timer);
    const depthOf = (node: ParentNode): number =>
      1 + [...node.children].reduce((deepest, child) => Math.max(deepest, depthOf(child)), 0);
    return { ticks, depth: depthOf(element.shadowRoot!), end: element.shadowRoot!.textContent.slice(-7) };
  }, `${text}\n\nThe end`);
  expect(ticks).toBeGreaterThan(2);
  expect(depth).toBeLessThan(100);
  expect(end).toBe("The end");
  expect(site.errors).toEqual([]);
});
