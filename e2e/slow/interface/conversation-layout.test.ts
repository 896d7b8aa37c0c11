// The default layout with every part in it, in the built script.
import axe from "axe-core";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { expect, it } from "vitest";
import { memoryAttachments } from "../../../dist/server-kit/src/runtime.js";
import { PATIENCE, SCRIPT, send, startSite, type Site } from "../../elements/site.js";

const SMALL = { width: 320, height: 400 };
const FORM = Array.from({ length: 9 }, (_, index) => `[${index + 1}] What about point ${index + 1}?`).join(
  "\n",
);
const models = [
  { provider: "lab", model: "large", label: "A model with a very long name indeed" },
  { provider: "lab", model: "small" },
];

type Visit = Site & { page: Page };

async function open(attributes: string, device: BrowserContextOptions): Promise<Visit> {
  const site = await startSite({
    body: `<meta name="color-scheme" content="light dark"><style>body { margin: 0 }</style>${SCRIPT}
      <assistant-conversation questions ${attributes}></assistant-conversation>`,
    runtime: { attachments: memoryAttachments(), models },
    device,
  });
  return { ...site, page: await site.open() };
}

const partOf = (page: Page, name: string): Locator => page.locator(`[part~="${name}"]`);

async function attach(page: Page, count: number): Promise<void> {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Attach files" }).click();
  const file = (index: number) => ({
    name: `notes-${index}.txt`,
    mimeType: "text/plain",
    buffer: Buffer.from("Hi"),
  });
  await (await chooser).setFiles(Array.from({ length: count }, (_, index) => file(index)));
  await partOf(page, "file")
    .nth(count - 1)
    .waitFor();
}

/** What stands above the composer's box, by its part. A queued message ends a form, so they never meet. */
const above = {
  async prompts({ page, engine }: Visit): Promise<Locator> {
    await send(page, "Ask me");
    (await engine.next()).say(FORM).finish();
    const last = page.locator("assistant-questions input").nth(8);
    await last.waitFor();
    return last;
  },
  async queue({ page, engine }: Visit): Promise<Locator> {
    await send(page, "Tell me");
    (await engine.next()).say("Once upon");
    for (const text of ["One", "Two", "Three", "Four"]) await send(page, text);
    const last = page.getByRole("button", { name: "Withdraw" }).nth(3);
    await last.waitFor();
    return last;
  },
};

async function fillComposer(page: Page): Promise<void> {
  await attach(page, 10);
  await partOf(page, "input").fill("A long draft.\n".repeat(30));
}

function isOnTop(target: Locator): Promise<boolean> {
  return target.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const root = element.getRootNode() as ShadowRoot;
    return element.contains(root.elementFromPoint(x + width / 2, y + height / 2));
  });
}

async function violationsOf(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run('assistant-conversation')");
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
}

it.for([
  ["prompts", "", "light"],
  ["prompts", 'compact dir="rtl"', "dark"],
  ["queue", "", "dark"],
  ["queue", 'compact dir="rtl"', "light"],
] as const)(
  "fits %s and a full composer in 320 by 400 px, and passes axe: %s %s",
  async ([box, attributes, colorScheme]) => {
    const site = await open(attributes, { viewport: SMALL, colorScheme, reducedMotion: "reduce" });
    const { page } = site;
    const lastControl = await above[box](site);
    await fillComposer(page);
    const overflow = await partOf(page, "frame").evaluate((frame) => [
      frame.scrollWidth - frame.clientWidth,
      frame.scrollHeight - frame.clientHeight,
    ]);
    expect(overflow).toEqual([0, 0]);
    for (const name of ["transcript", box, "input"]) {
      expect((await partOf(page, name).boundingBox())?.height, name).toBeGreaterThanOrEqual(40);
    }
    expect((await partOf(page, "input").boundingBox())?.width).toBeGreaterThanOrEqual(110);
    expect(await isOnTop(partOf(page, "send"))).toBe(true);
    await lastControl.focus();
    expect(await isOnTop(lastControl)).toBe(true);
    expect([...(await violationsOf(page)), ...site.errors]).toEqual([]);
  },
);

it("forwards every part that it shows, at any depth", async () => {
  const site = await open("", {});
  await above.prompts(site);
  await fillComposer(site.page);
  const shown = site.page.locator("[part]");
  const names = await shown.evaluateAll((found) => [...new Set(found.flatMap(({ part }) => [...part]))]);
  expect(names).toEqual(expect.arrayContaining(["frame", "send", "file", "markdown"]));
  // A part holds its own name in a property that does not inherit.
  const rules = names.map(
    (name) => `@property --${name} { syntax: "*"; inherits: false } ::part(${name}) { --${name}: reached }`,
  );
  await site.page.addStyleTag({ content: rules.join("") });
  const missed = await shown.evaluateAll((found) =>
    found.flatMap((one) =>
      [...one.part].filter((name) => !getComputedStyle(one).getPropertyValue(`--${name}`)),
    ),
  );
  expect(missed).toEqual([]);
});

it("sends a file dropped on the transcript with no text, and names it in the queue", async () => {
  const { page, engine } = await open("", {});
  await send(page, "First");
  await engine.next();
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["Hi"], "dropped.txt", { type: "text/plain" }));
    return transfer;
  });
  await partOf(page, "transcript").dispatchEvent("drop", { dataTransfer });
  await page.getByRole("button", { name: "Queue" }).click();
  await expect.poll(() => partOf(page, "queued-message").allInnerTexts(), PATIENCE).toEqual(["dropped.txt"]);
});

it("mirrors under dir=rtl, while typed text keeps its own direction", async () => {
  const { page } = await open('dir="rtl"', {});
  await partOf(page, "input").fill("Hello");
  const [attachAt, sendAt] = await Promise.all(
    ["attach", "send"].map((name) => partOf(page, name).boundingBox()),
  );
  expect(sendAt!.x).toBeLessThan(attachAt!.x);
  const direction = () => partOf(page, "input").evaluate((input) => getComputedStyle(input).direction);
  await expect.poll(direction, PATIENCE).toBe("ltr");
  await partOf(page, "input").fill("");
  await expect.poll(direction, PATIENCE).toBe("rtl");
});

it("keeps Send within reach in a frame too low for its parts", async () => {
  const { page, engine } = await open("", { viewport: { width: 320, height: 80 } });
  await send(page, "Hi");
  expect((await engine.next()).prompt).toBe("Hi");
  await page.keyboard.type("More");
  await partOf(page, "send").focus();
  expect(await isOnTop(partOf(page, "send"))).toBe(true);
});
