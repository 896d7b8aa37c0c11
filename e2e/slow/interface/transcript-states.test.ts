// The transcript's editor, versions, ratings and speakers, in the built script.
import axe from "axe-core";
import type { BrowserContextOptions, Page } from "playwright-core";
import { expect, it } from "vitest";
import { expectMessages, SCRIPT, send, startSite } from "../../elements/site.js";

const devices: [name: string, dir: string, device: BrowserContextOptions][] = [
  ["light", "ltr", { viewport: { width: 800, height: 640 } }],
  [
    "dark, right to left, 320 px wide",
    "rtl",
    { colorScheme: "dark", viewport: { width: 320, height: 760 }, hasTouch: true },
  ],
];

async function faultsOf(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({ runOnly: tags });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  });
}

it.each(devices)(
  "edits, fails, retries and rates with no fault that axe finds: %s",
  async (_, dir, device) => {
    const site = await startSite({
      body: `<meta name="color-scheme" content="light dark"><style>body { margin: 0; font-family: sans-serif }</style>${SCRIPT}
      <assistant-conversation dir="${dir}" style="height: 100dvh"></assistant-conversation>`,
      runtime: { models: [{ provider: "lab", model: "large", label: "Large model" }] },
      device: { reducedMotion: "reduce", ...device },
    });
    const page = await site.open();
    const press = (name: string): Promise<void> => page.getByRole("button", { name, exact: true }).click();
    await page.locator("assistant-conversation").evaluate((element) => {
      Object.assign(element, {
        labels: { user: "You", assistant: "Guide" },
        avatars: { user: "Y", assistant: "G" },
      });
    });
    await send(page, "Plan a day in Lisbon");
    (await site.engine.next()).say("Start in **Alfama**, and end at the river.").finish();
    await press("Edit message");
    await page.getByRole("textbox", { name: "Edit message" }).fill("Plan a day in Porto");
    expect(await faultsOf(page)).toEqual([]);

    const refusal = { status: 403, code: "closed", detail: "The desk is closed." };
    await page.route(
      "**/messages",
      (route) => route.fulfill({ status: 403, contentType: "application/problem+json", json: refusal }),
      { times: 1 },
    );
    await press("Save");
    await page.getByText("Not sent.").waitFor();
    expect(await faultsOf(page)).toEqual([]);

    await press("Retry");
    const run = (await site.engine.next()).say("Cross the bridge.");
    await expectMessages(page, "Plan a day in Porto", "Cross the bridge.");
    run.finish();
    await press("Good answer");
    await page.getByRole("button", { name: "Good answer", pressed: true }).waitFor();
    await page.getByRole("group", { name: "Version 2 of 2" }).waitFor();
    expect(await faultsOf(page)).toEqual([]);
    const scroller = page.locator('[part~="transcript"]');
    expect(await scroller.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);

    await page.reload();
    await press("Previous version");
    await expectMessages(page, "Plan a day in Lisbon", "Start in Alfama, and end at the river.");
    await page.route("**/regeneration", (route) =>
      route.fulfill({ status: 403, contentType: "application/problem+json", json: refusal }),
    );
    await press("Regenerate");
    await page.getByText("Not regenerated.").waitFor();
    expect(await faultsOf(page)).toEqual([]);
    expect(site.errors).toEqual([]);
  },
);
