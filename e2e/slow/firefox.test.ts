import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { launch } from "puppeteer-core";
import { expect, it, onTestFinished } from "vitest";
import { ensureDebianProgram } from "../../scripts/chromium.js";
import { scratchFolder } from "../test/command.js";
import { startDemo } from "../test/demo.js";

const executablePath = ensureDebianProgram("firefox-esr");

async function openDemo(path: string) {
  const [url, browser] = await Promise.all([startDemo(), launch({ browser: "firefox", executablePath })]);
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.setViewport({ width: 1200, height: 800 });
  await page.goto(url + path);
  const part = (name: string) => `body >>> [part~="${name}"]`;
  const press = (name: string) =>
    page
      .locator(`body >>> button[aria-label="${name}"]:not([hidden], [disabled], [aria-disabled="true"])`)
      .click();
  const shows = (selector: string) => page.waitForSelector(`body >>> ${selector}`);
  async function send(text: string) {
    await page.locator(`${part("input")}:not([readonly])`).click();
    await page.keyboard.type(text);
    await shows('[part~="send"]:not([disabled])');
    await page.keyboard.press("Enter");
  }
  return { page, errors, part, press, shows, send };
}

it("streams, keeps, regenerates and lists a conversation, and takes a file", async () => {
  const { page, errors, part, press, shows, send } = await openDemo("/");
  await send("The formula for interest");
  await shows("math mfrac");
  await page.reload();
  await shows("table");
  await shows('[part~="list-item-current"]');
  await press("Regenerate");
  await page.waitForSelector("body >>> ::-p-text(2 of 2)");

  const file = join(scratchFolder(), "notes.txt");
  writeFileSync(file, "Buy soil.");
  await (await shows('input[type="file"]')).uploadFile(file);
  await page.waitForSelector(part("file-name"));
  await send("Show me code");
  await shows('[part~="code-block"] [class*="hljs"]');
  await shows("assistant-message-files");
  expect(errors).toEqual([]);
});

it("opens the launcher, answers in it, and gives the focus back", async () => {
  const { page, errors, part, shows, send } = await openDemo("/shop.html");
  await page.locator(part("launcher-button")).click();
  await send("Hello");
  await shows('[part~="message-assistant"]');
  await page.keyboard.press("Escape");
  await shows('[part~="launcher-button"][aria-expanded="false"]:focus');
  expect(errors).toEqual([]);
});
