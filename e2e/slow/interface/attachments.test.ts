import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import type { Locator, Page } from "playwright-core";
import { expect, it } from "vitest";
import { memoryAttachments } from "../../../dist/server-kit/src/runtime.js";
import { paper, png } from "../../../packages/server-kit/src/test/files.js";
import { ELEMENT, expectDraft, PATIENCE, SCRIPT, startSite } from "../../elements/site.js";
import { chatModel } from "../../test/chat-model.js";
import { scratchFolder, startServer } from "../../test/command.js";

const file = (name: string, content: string | Uint8Array, mimeType = "") => ({
  name,
  mimeType,
  buffer: Buffer.from(content),
});
const photo = file("photo.png", png, "image/png");
const sales = file("sales.csv", "\ufeffOrt;Preis\r\nKöln;1,50 €\r\n", "application/vnd.ms-excel");

const button = (page: Page, name: string | RegExp): Locator => page.getByRole("button", { name });
const inTray = (page: Page): Locator => page.locator('assistant-attachments [part~="file"]');
const hasFocus = (found: Locator) =>
  expect.poll(() => found.evaluate((one) => one.matches(":focus")), PATIENCE);

async function open(options = {}) {
  const site = await startSite({ runtime: { attachments: memoryAttachments() }, ...options });
  const page = await site.open();
  await button(page, /^Attach/).waitFor();
  return { ...site, page };
}

async function pick(page: Page, ...files: ReturnType<typeof file>[]): Promise<void> {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, /^Attach/).click()]);
  await chooser.setFiles(files);
}

async function violationsOf(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run('assistant-conversation')");
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
}

it("takes files to the model on the command's own strict page, through reloads, and deletes them", async () => {
  const asked: string[] = [];
  const model = await chatModel(async function* (message) {
    asked.push(message);
    yield "Seen.";
  });
  const data = scratchFolder();
  const [{ url }, site] = await Promise.all([startServer([...model, "--data", data]), startSite()]);
  const refusals: string[] = [];
  site.context.on("console", (entry) => /Content Security/.test(entry.text()) && refusals.push(entry.text()));
  const page = await site.open(url);
  await pick(page, photo, sales);
  await expect.poll(() => page.locator('[data-state="ready"]').count(), PATIENCE).toBe(2);
  await page.reload();
  await button(page, "Remove sales.csv").waitFor();
  await button(page, "Send").click();
  await page.getByText("Seen.").first().waitFor();
  expect(asked[0]).toContain(photo.buffer.toString("base64"));
  expect(asked[0]).toContain("Köln;1,50 €");
  expect(await inTray(page).count()).toBe(0);

  await page.reload();
  await page.locator("assistant-message-files canvas.painted").waitFor();
  const tile = button(page, /^sales\.csv/);
  await tile.click();
  await page.getByRole("dialog").getByText("Köln;1,50 €").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  expect([download.suggestedFilename(), readFileSync(await download.path())]).toEqual([
    sales.name,
    sales.buffer,
  ]);
  await page.keyboard.press("Escape");
  await hasFocus(tile).toBe(true);
  expect([refusals, site.errors]).toEqual([[], []]);

  const stored = () =>
    readdirSync(join(data, "attachments"), { recursive: true }).filter((name) => name.length > 64);
  expect(stored()).toHaveLength(2);
  await page.evaluate("document.querySelector('assistant-conversation').conversation.delete()");
  expect(stored()).toEqual([]);
});

it("takes a drop anywhere on the conversation, and a paste without keeping its text from the box", async () => {
  const { page } = await open();
  const transfer = (name: string, text?: string) =>
    page.evaluateHandle(
      ([name, text]) => {
        const data = new DataTransfer();
        data.items.add(new File(["Hi"], name));
        if (text) data.setData("text/plain", text);
        return data;
      },
      [name, text] as const,
    );
  const dataTransfer = await transfer("dropped.txt");
  const transcript = page.locator('[part~="transcript"]');
  await transcript.dispatchEvent("dragenter", { dataTransfer });
  await page.getByText("Drop files").waitFor();
  await transcript.dispatchEvent("drop", { dataTransfer });
  await page.getByText("Drop files").waitFor({ state: "hidden" });

  const goesOn = await page
    .getByRole("textbox")
    .evaluate(
      (box, clipboardData) =>
        box.dispatchEvent(
          new ClipboardEvent("paste", { clipboardData, bubbles: true, composed: true, cancelable: true }),
        ),
      await transfer("pasted.txt", "Words"),
    );
  expect(goesOn).toBe(true);
  await button(page, "Remove pasted.txt").waitFor();
  expect(await page.locator('[part~="file-name"]').allTextContents()).toEqual(["dropped.txt", "pasted.txt"]);
});

it("shows where to drop over a launcher's panel", async () => {
  const { page } = await open({ body: `${SCRIPT}<assistant-launcher open></assistant-launcher>` });
  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(["Hi"], "dropped.txt"));
    return data;
  });
  await page.locator('[part~="transcript"]').dispatchEvent("dragenter", { dataTransfer });
  await page.getByText("Drop files").waitFor();
  const widthOf = async (part: string) => (await page.locator(`[part~="${part}"]`).boundingBox())?.width;
  expect(await widthOf("drop-zone")).toBeGreaterThan(0.9 * (await widthOf("launcher-panel"))!);
});

it("cancels, tries again and removes by keyboard, and never loses the focus or the draft", async () => {
  const { page, stored } = await open();
  await page.route(/fileName=/, () => {});
  await page.getByRole("textbox").fill("Read this");
  await pick(page, sales);
  await page.getByRole("progressbar").waitFor();
  await page.getByRole("textbox").press("Enter");
  await button(page, "Cancel the upload of sales.csv").press("Enter");
  await hasFocus(button(page, "Remove sales.csv")).toBe(true);
  await page.unroute(/fileName=/);
  await button(page, /Cancelled/).press("Enter");
  await page.getByText("Attached: sales.csv").waitFor();
  await hasFocus(button(page, /^sales\.csv/)).toBe(true);
  await button(page, "Remove sales.csv").press("Enter");
  await hasFocus(page.getByRole("textbox")).toBe(true);
  await expectDraft(page, "Read this");
  expect(await stored()).toEqual([]);
});

it("shows how much of an upload has left", async () => {
  const { page, context } = await open();
  const network = await context.newCDPSession(page);
  const line = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: 200_000 };
  await network.send("Network.enable");
  await network.send("Network.emulateNetworkConditions", line);
  await pick(page, file("long.txt", "x".repeat(5e6)));
  const percent = async () => Number(await page.getByRole("progressbar").getAttribute("aria-valuenow"));
  await expect.poll(percent, PATIENCE).toSatisfy((value) => value > 0 && value < 100);
});

it("says so when a proxy refuses the size", async () => {
  const { page } = await open();
  await page.route(/fileName=/, (route) => route.fulfill({ status: 413, body: "<html>" }));
  await pick(page, sales);
  await page.getByRole("alert").getByText("A proxy refused a file of this size").waitFor();
});

it.for(["light", "dark"] as const)(
  "names refused files and passes axe at 320 px: %s",
  async (colorScheme) => {
    const { page } = await open({
      body: `<meta name="color-scheme" content="light dark">${SCRIPT}${ELEMENT}`,
      device: { colorScheme, viewport: { width: 320, height: 640 } },
    });
    await pick(page, photo, file("paper.pdf", paper.bytes));
    await button(page, "Remove paper.pdf").waitFor();
    await button(page, "Remove photo.png").waitFor();
    await button(page, "Send").click();
    await pick(page, file("ansi.csv", Uint8Array.of(0xfc)), photo, file("photos.zip", "PK"));
    await page.getByText(/ansi\.csv\s+This is not UTF-8/).waitFor();
    await page.getByText(/photos\.zip\s+This type of file/).waitFor();
    expect(await violationsOf(page)).toEqual([]);
    await page.locator("assistant-message-files").getByRole("button", { name: "photo.png" }).click();
    await page.getByRole("dialog").getByRole("img").waitFor();
    expect(await violationsOf(page)).toEqual([]);
  },
);
