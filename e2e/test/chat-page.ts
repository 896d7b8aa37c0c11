import type { Page } from "playwright-core";
import { onTestFinished } from "vitest";
import { launchChromium } from "../../scripts/chromium.js";

/** A page in a browser of its own, for one test. */
export async function newPage(browserArgs: string[] = []): Promise<Page> {
  const browser = await launchChromium(browserArgs);
  onTestFinished(() => browser.close());
  return browser.newPage();
}

export async function sendFrom(page: Page, text: string): Promise<void> {
  const input = page.locator("assistant-composer textarea");
  await input.fill(text);
  await page.getByRole("button", { name: "Send", disabled: false }).waitFor();
  await input.press("Enter");
}

export function untilAnswerShows(page: Page, text: string): Promise<void> {
  return page.locator('[part~="message-assistant"]').filter({ hasText: text }).last().waitFor();
}
