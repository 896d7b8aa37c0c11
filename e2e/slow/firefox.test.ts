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
  // Puppeteer's own waiting does not notice changes inside shadow roots.
  const shows = (selector: string, text = "") =>
    page.waitForFunction(findShown, { polling: 50 }, selector, text);
  const press = async (selector: string) =>
    (await shows(`${selector}:not([disabled], [readonly], [aria-disabled="true"])`)).click();
  async function send(text: string) {
    await press("textarea");
    await page.keyboard.type(text);
    await shows('[part~="send"]:not([disabled])');
    await page.keyboard.press("Enter");
  }
  return { page, errors, press, shows, send };
}

/** Runs in the page. */
function findShown(selector: string, text: string) {
  const within = (root) =>
    [...root.querySelectorAll("*")].flatMap((one) => [
      one,
      ...(one.shadowRoot ? within(one.shadowRoot) : []),
    ]);
  const isShown = (one) => one.type === "file" || one.checkVisibility();
  return within(document).find(
    (one) => one.matches(selector) && one.textContent.includes(text) && isShown(one),
  );
}

it("streams, keeps, regenerates and lists a conversation, and takes a file", async () => {
  const { page, errors, press, shows, send } = await openDemo("/");
  await send("The formula for interest");
  await shows("math mfrac");
  await page.reload();
  await shows("td", "4,321.94");
  // Math loads late, and moves what is below it.
  await shows("math mfrac");
  await shows('[part~="list-item-current"]', "The formula");
  await press('[aria-label="Regenerate"]');
  await shows('[part~="versions"]', "2 of 2");

  const file = join(scratchFolder(), "notes.txt");
  writeFileSync(file, "Buy soil.");
  await (await shows('input[type="file"]')).uploadFile(file);
  await shows('[part~="file-name"]', "notes.txt");
  await send("Show me code");
  await shows("assistant-message-files");
  await shows('[part~="code-block"]', "createConversationRuntime");
  expect(errors).toEqual([]);
});

it("opens the launcher, answers in it, and gives the focus back", async () => {
  const { page, errors, press, shows, send } = await openDemo("/shop.html");
  await press('[part~="launcher-button"]');
  await send("Hello");
  await shows("strong", "Demo engine.");
  await page.keyboard.press("Escape");
  await shows('[part~="launcher-button"][aria-expanded="false"]:focus');
  expect(errors).toEqual([]);
});
