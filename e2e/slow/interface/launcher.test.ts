import { expect, it } from "vitest";
import { expectMessages, MOUNT, PATIENCE, SCRIPT, send, startSite } from "../../elements/site.js";

const ALONE = "<assistant-launcher></assistant-launcher>";
const AROUND = `<assistant-launcher><assistant-conversation>
  <assistant-conversation-list slot="header" style="height: 160px"></assistant-conversation-list>
</assistant-conversation></assistant-launcher>`;
const STRICT = { "content-security-policy": "default-src 'self'; require-trusted-types-for 'script'" };

it.each([
  ["alone, under a strict policy", ALONE, STRICT],
  ["around a conversation and a list", AROUND, {}],
])("asks for nothing but its script until it is opened, %s", async (_, element, headers) => {
  const site = await startSite({ body: SCRIPT + element, headers });
  const page = await site.context.newPage();
  const asked: string[] = [];
  page.on("request", (request) => asked.push(new URL(request.url()).pathname));
  page.on("websocket", (socket) => asked.push(socket.url()));
  await page.goto(site.origin, { waitUntil: "networkidle" });
  const corner = page.getByRole("button", { name: "Assistant" });
  await corner.waitFor();
  expect(asked).toEqual(["/", `${MOUNT}/elements.js`]);

  await corner.click();
  await send(page, "Hi");
  (await site.engine.next()).say("Hello").finish();
  await expectMessages(page, "Hi", "Hello");
  expect(asked.filter((url) => url.startsWith("ws:"))).toHaveLength(1);
  expect(site.errors).toEqual([]);
});

it("fills a phone's screen with the page inert, and is a panel again in a large window", async () => {
  const viewport = { width: 320, height: 640 };
  const site = await startSite({
    body: `${SCRIPT}<a href="#">Shop</a>${ALONE}`,
    device: { viewport, hasTouch: true, isMobile: true, reducedMotion: "reduce" },
  });
  const page = await site.open();
  const corner = page.getByRole("button", { name: "Assistant" });
  const panel = page.getByRole("dialog", { name: "Assistant" });
  const takesFocus = () => page.getByText("Shop").evaluate((link) => (link.focus(), link.matches(":focus")));
  await corner.tap();
  expect(await panel.boundingBox()).toEqual({ x: 0, y: 0, ...viewport });
  expect(await takesFocus()).toBe(false);
  await page.getByRole("button", { name: "Close" }).tap();
  expect(await corner.evaluate((button) => button.matches(":focus"))).toBe(true);

  await corner.tap();
  await page.getByRole("textbox").fill("Kept");
  await page.setViewportSize({ width: 1000, height: 900 });
  await expect.poll(async () => (await panel.boundingBox())?.width, PATIENCE).toBe(400);
  expect(await page.getByRole("textbox").evaluate((box) => box.matches(":focus"))).toBe(true);
  expect(await takesFocus()).toBe(true);
});

it("opens at the end of a long reply that came while it was closed", async () => {
  const site = await startSite({ body: SCRIPT + ALONE });
  const page = await site.open();
  const corner = page.getByRole("button", { name: "Assistant" });
  await corner.click();
  await send(page, "Hi");
  const run = await site.engine.next();
  await corner.click();
  run.say(`${"A paragraph.\n\n".repeat(80)}The end.`).finish();
  await page.locator('[part="launcher-badge"]').waitFor();
  await corner.click();
  const isInView = (): Promise<boolean> =>
    page
      .locator("assistant-markdown p")
      .last()
      .evaluate(
        (last) =>
          new Promise((resolve) =>
            new IntersectionObserver(([seen]) =>
              resolve(seen.isIntersecting && last.textContent === "The end."),
            ).observe(last),
          ),
      );
  await expect.poll(isInView, PATIENCE).toBe(true);
});
