import axe from "axe-core";
import type { BrowserContextOptions, Page } from "playwright-core";
import * as v from "valibot";
import { describe, expect, it } from "vitest";
import { expectDraft, PATIENCE, SCRIPT, send, startSite } from "../../elements/site.js";

const FORM =
  "Three things.\n\n[1] Which city?\n[2] Which train?\nChoices:\n- Early: The 9:00 (recommended)\n- Late\n\n[3] Is <b>May</b> right?";
const CHIPS = "Book it?\nPossible answers:\n- Yes: Book the 9:00 train (recommended)\n- No";
const models = [
  { provider: "lab", model: "quick", label: "Quick", description: "For everyday questions" },
  { provider: "lab", model: "deep", label: "Deep", description: "Thinks first", efforts: ["low", "high"] },
];
const manyModels = [...models, ...[1, 2, 3, 4, 5].map((n) => ({ provider: "works", model: `open-${n}` }))];
const configurationSchema = v.object({
  tone: v.optional(v.pipe(v.picklist(["plain", "warm"]), v.title("Tone")), "plain"),
  cite: v.optional(
    v.pipe(v.boolean(), v.title("Cite sources"), v.description("Adds links to answers")),
    false,
  ),
  words: v.optional(v.pipe(v.number(), v.maxValue(500), v.title("Most words"))),
  name: v.optional(
    v.pipe(
      v.string(),
      v.check((name) => name !== "root"),
      v.title("Your name"),
    ),
  ),
  plan: v.optional(v.pipe(v.string(), v.title("Plan"), v.metadata({ readOnly: true })), "Free"),
});

async function open(attributes: string, runtime = {}, device?: BrowserContextOptions, beside = "") {
  const element = `<assistant-conversation id="chat" style="height: 100dvh" ${attributes}></assistant-conversation>`;
  const body = `${SCRIPT}<body style="margin: 0; color-scheme: light dark; background: Canvas; font-family: sans-serif">${element}${beside}`;
  const site = await startSite({ body, runtime, device });
  const page = await site.open();
  const composer = page.getByRole("textbox", { name: "Message" });
  return {
    site,
    page,
    composer,
    button: (name: string) => page.getByRole("button", { name, exact: true }),
    async turn(answer: string) {
      await composer.fill("Hi");
      await page.getByRole("button", { name: "Send", exact: true }).click();
      const run = await site.engine.next();
      run.say(answer).finish();
      return run;
    },
  };
}

function focusedPart(page: Page): Promise<string | null | undefined> {
  return page.evaluate(() => {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element?.getAttribute("part");
  });
}

describe("<assistant-questions>", () => {
  it("is answered by keyboard alone, with an answer of one's own for a select", async () => {
    const { site, page, composer, button, turn } = await open("questions");
    await turn(FORM);
    await page.getByLabel("Is <b>May</b> right?").waitFor();
    await composer.fill("Thanks.");
    await page.getByText("Answer every question to send.").waitFor();
    await page.evaluate(() => addEventListener("keydown", () => (document.title = "shortcut")));
    await button("Submit answers").click();
    await page.getByText("Answer this question.").first().waitFor();
    await page.keyboard.type("Oslo\n");
    for (const key of ["End", "Tab"]) await page.keyboard.press(key);
    await page.evaluate(() => (document.title = "quiet"));
    await page.keyboard.type("Late at night\nYes\n");
    expect((await site.engine.next()).prompt).toBe("[1] Oslo\n[2] Late at night\n[3] Yes\n\nThanks.");
    expect([await focusedPart(page), await page.title(), site.errors]).toEqual(["input", "quiet", []]);
  });

  it("shares its answers with a part outside the conversation, which has an extra choice", async () => {
    const { page, composer, button, turn } = await open(
      "questions",
      {},
      {},
      '<assistant-questions id="far" for="chat"></assistant-questions>',
    );
    const [near, far] = [page.locator("#chat"), page.locator("#far")];
    await far.evaluate(
      (part) => void Object.assign(part, { extraChoice: { label: "Unsure", value: "I do not know" } }),
    );
    await turn(FORM);
    await far.getByRole("combobox").selectOption("Unsure");
    expect(await near.getByRole("textbox", { name: "Which train?" }).inputValue()).toBe("I do not know");
    await composer.fill("Never mind.");
    await far.getByRole("button", { name: "Answer normally instead" }).click();
    await button("Submit answers").first().waitFor({ state: "detached" });
    expect([await focusedPart(page), await composer.inputValue(), await button("Send").isEnabled()]).toEqual([
      "input",
      "Never mind.",
      true,
    ]);
  });

  it("shows what a chip will send, and waits for Send", async () => {
    const { site, page, button, turn } = await open("questions");
    await turn(CHIPS);
    await button("Yes Recommended").click();
    await page.getByText("Sends: Book the 9:00 train").waitFor();
    expect(await site.stored()).toEqual(["Hi"]);
    await send(page, "Window seat.");
    expect((await site.engine.next()).prompt).toBe("Book the 9:00 train\n\nWindow seat.");
  });

  it("lets go of the composer when the attribute is removed", async () => {
    const { site, page, button, turn } = await open("questions");
    await turn(FORM);
    await button("Submit answers").waitFor();
    await page.locator("#chat").evaluate((chat) => chat.removeAttribute("questions"));
    await send(page, "Plain");
    expect((await site.engine.next()).prompt).toBe("Plain");
  });
});

it("<assistant-suggestions> fills the draft from a starter, and then from a follow-up", async () => {
  const suggestions = () => [{ label: "More", prompt: "Tell me more" }];
  const { site, page, button } = await open(`starters='["Plan a trip"]'`, { suggestions });
  await button("Plan a trip").click();
  await expectDraft(page, "Plan a trip");
  expect([await focusedPart(page), await site.stored()]).toEqual(["input", []]);
  await page.keyboard.press("Enter");
  (await site.engine.next()).say("Go north.").finish();
  await button("More").click();
  await expectDraft(page, "Tell me more");
  expect(await button("Plan a trip").count()).toBe(0);
});

describe("<assistant-models>", () => {
  it("saves a model that was searched for, its effort and the settings on Apply, and nothing on Escape", async () => {
    const { page, button, turn } = await open("", { models: manyModels, configurationSchema });
    await button("Model: Quick").click();
    await page.getByRole("radio", { name: "open-1" }).check();
    await page.keyboard.press("Escape");
    expect(await focusedPart(page)).toBe("models-button");
    await page.keyboard.press("Enter");
    await page.getByRole("radio", { name: "Quick", checked: true }).waitFor();
    await page.keyboard.type("thinks\n");
    await page.getByRole("radio", { name: "High" }).check();
    await page.getByLabel("Tone").selectOption("warm");
    await page.getByRole("switch").check();
    await page.getByLabel("Most words").pressSequentially("10.05");
    await page.getByLabel("Your name").fill("root");
    await button("Apply").click();
    await page.getByRole("alert").filter({ hasText: "configuration.name" }).waitFor();
    await page.getByLabel("Your name").fill("Ada");
    await page.keyboard.press("Enter");
    await button("Model: Deep High").waitFor();
    await expect.poll(() => focusedPart(page), PATIENCE).toBe("models-button");
    expect((await turn("Hello")).request).toMatchObject({
      selection: { model: "deep", effort: "high" },
      configuration: { tone: "warm", cite: true, words: 10.05, name: "Ada" },
    });
  });

  it("shows settings as text when they are read-only, and takes no room when they are hidden", async () => {
    const { page, button } = await open('configuration-mode="readonly"', { configurationSchema });
    await button("Settings").click();
    const panel = page.getByRole("dialog", { name: "Settings" });
    expect((await panel.innerText()).replace(/\s+/g, " ")).toBe(
      "Settings Tone plain Cite sources Off Adds links to answers Most words Not set Your name Not set Plan Free Close",
    );
    await page.mouse.click(700, 20);
    await panel.waitFor({ state: "hidden" });
    await page.locator("#chat").evaluate((chat) => chat.setAttribute("configuration-mode", "hidden"));
    await button("Settings").waitFor({ state: "detached" });
  });
});

it.for([
  ["light", "ltr", 900],
  ["dark", "rtl", 320],
] as const)("every state fits and passes axe: %s, %s, %i px", async ([colorScheme, dir, width]) => {
  const device = { colorScheme, reducedMotion: "reduce", viewport: { width, height: 760 } } as const;
  const starters = `starters='["Plan a weekend in Oslo", "Compare two trains", "Write a packing list"]'`;
  const { page, button, turn } = await open(
    `questions dir="${dir}" ${starters}`,
    { models: manyModels, configurationSchema },
    device,
  );
  await page.evaluate(axe.source);
  async function check(part: string): Promise<void> {
    const shown = page.locator(`[part~="${part}"]`);
    await shown.waitFor();
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run('assistant-conversation')");
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
    const fits = await shown.evaluate((box) => {
      const { left, right } = box.getBoundingClientRect();
      return left >= 0 && right <= innerWidth && box.scrollWidth <= box.clientWidth;
    });
    expect(fits).toBe(true);
  }
  await check("suggestions");
  await button("Model: Quick").click();
  await page.getByRole("searchbox").fill("lab");
  await page.getByRole("radio", { name: "Deep" }).check();
  await check("models-panel");
  await button("Cancel").click();
  await turn(CHIPS);
  await button("Yes Recommended").click();
  await check("questions");
  await turn(FORM);
  await page.getByRole("combobox").selectOption({ index: 1 });
  await page.getByLabel("Which city?").fill("Oslo");
  await button("Submit answers").click();
  await check("questions");
});
