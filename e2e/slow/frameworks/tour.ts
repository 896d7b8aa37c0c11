// One person's way through a demo. The three are the same application.
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { sendFrom } from "../../test/chat-page.js";
import { globalListeners, type Site } from "./site.js";

export const PATIENCE = { timeout: 30_000 };

export const press = (page: Page, name: string): Promise<void> =>
  page.getByRole("button", { name, exact: true }).click();
export const sees = (page: Page, text: string): Promise<void> =>
  page.getByText(text, { exact: true }).first().waitFor();

export async function tour(site: Site): Promise<void> {
  const { page } = site;
  // A property that holds an array, and a slot.
  await sees(page, "Name a colour");
  expect(await page.locator("h2[slot]").evaluate((heading) => heading.assignedSlot?.name)).toBe("header");

  await sendAndStream(site);
  await press(page, "Pin");
  await sees(page, "Pinned answers: 1");
  // The application has rendered again, and the button has kept its state.
  await sees(page, "Kept");

  await switchAndReturn(site);
  await useTheStores(site);
  await leave(site);
  expect(site.calls.filter(({ path }) => path.includes("/default"))).toEqual([]);
  expect(site.complaints).toEqual([]);
}

async function sendAndStream({ page, engine }: Site): Promise<void> {
  await sendFrom(page, "First note");
  const run = (await engine.next()).say("Half");
  await sees(page, "Half");
  run.say(" and whole").finish();
  await sees(page, "Half and whole");
  await sees(page, "Scribe");
  await sees(page, "Sent: 1");
}

async function switchAndReturn({ page, engine, sockets }: Site): Promise<void> {
  await page.locator('[part~="list-new"]').click();
  await sees(page, "Name a colour");
  expect(await page.locator(".pin").count()).toBe(0);
  await press(page, "Name a colour");
  await page.locator("assistant-composer textarea").press("Enter");
  (await engine.next()).say("Teal").finish();
  await sees(page, "Teal");
  await sees(page, "Sent: 2");

  await page.locator('[part~="list-link"]', { hasText: "First note" }).click();
  await sees(page, "Half and whole");
  expect(await page.getByText("Teal", { exact: true }).count()).toBe(0);
  expect(sockets).toEqual({ opened: 1, closed: 0 });
}

async function useTheStores({ page, engine }: Site): Promise<void> {
  await page.locator("assistant-composer textarea").fill("Second");
  await press(page, "Plain");
  const note = page.getByLabel("Note", { exact: true });
  await expect.poll(() => note.inputValue(), PATIENCE).toBe("Second");
  expect(await page.locator("assistant-conversation").count()).toBe(0);

  await note.press("End");
  await note.pressSequentially(" note");
  await press(page, "Add");
  const run = (await engine.next()).say("On");
  const messages = expect.poll(() => page.locator("ol li").allInnerTexts(), PATIENCE);
  await messages.toEqual(["First note", "Half and whole", "Second note", "On"]);
  run.say(" the stores").finish();
  await sees(page, "On the stores");
  await sees(page, "Sent from here: 1");
  expect(await note.inputValue()).toBe("");
}

/** Twice, so that what a framework adds once and for all is not taken for a leak. */
async function leave({ page, sockets }: Site): Promise<void> {
  async function unmount(): Promise<void> {
    await press(page, "Pinned");
    await page.locator("ul li", { hasText: "Half and whole" }).waitFor();
    await expect.poll(() => sockets.opened - sockets.closed, PATIENCE).toBe(0);
  }

  await unmount();
  const before = await globalListeners(page);
  expect(
    before.filter((type) => /^(assistant-(defaults|provider)|online|offline|storage)/.test(type)),
  ).toEqual([]);

  await press(page, "Chat");
  await sees(page, "On the stores");
  const action = await page
    .locator(".pin")
    .first()
    .evaluateHandle((pin) => pin.parentElement!);
  await expect.poll(() => sockets.opened - sockets.closed, PATIENCE).toBe(1);
  await unmount();
  // Only the framework's own unmounting empties the node that it rendered into.
  await expect.poll(() => action.evaluate((node) => node.childElementCount), PATIENCE).toBe(0);
  await expect.poll(() => globalListeners(page), PATIENCE).toEqual(before);
  expect(await page.locator("assistant-conversation, assistant-conversation-list, .pin").count()).toBe(0);
}
