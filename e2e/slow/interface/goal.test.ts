import { expect, it } from "vitest";
import { memoryAttachments } from "../../../dist/server-kit/src/runtime.js";
import { startSite } from "../../elements/site.js";

it("keeps a goal through a reload, and fits it on a phone beside every other tool and Steer", async () => {
  const site = await startSite({
    device: { viewport: { width: 320, height: 560 }, hasTouch: true, isMobile: true },
    headers: { "content-security-policy": "default-src 'self'; require-trusted-types-for 'script'" },
    runtime: {
      attachments: memoryAttachments(),
      models: [{ provider: "test", model: "long", label: "A model with a rather long name" }],
    },
  });
  const page = await site.open();
  await page.getByRole("button", { name: "Set a goal" }).tap();
  await page.getByLabel("What should the assistant achieve?").fill("Tidy the shelves");
  await page.getByRole("button", { name: "Start" }).tap();
  (await site.engine.next()).say("One shelf is done.");
  await page.reload();
  await page.getByRole("button", { name: "Goal active" }).waitFor();
  await page.getByRole("textbox").fill("Leave the top one");
  await page.getByRole("button", { name: "Steer" }).waitFor();

  const boxes = await page
    .locator('[part~="tools"] button:visible, [part~="models-button"], [part~="goal-button"]')
    .evaluateAll((buttons) => buttons.map((button) => button.getBoundingClientRect().toJSON()));
  expect(boxes).toHaveLength(6);
  const overlap = (a, b) =>
    a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(
    boxes.filter((box) => box.width < 36 || box.right > 320 || boxes.some((other) => overlap(box, other))),
  ).toEqual([]);
  expect(site.errors).toEqual([]);
});
