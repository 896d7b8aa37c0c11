import axe from "axe-core";
import { join } from "node:path";
import { expect, it } from "vitest";
import { newPage, sendFrom, untilAnswerShows } from "./test/chat-page.js";
import { scratchFolder } from "./test/command.js";
import { addressOf, root, start } from "./test/programs.js";

it("serves a demo page that is accessible, answers, and keeps the conversation", async () => {
  const server = start([process.execPath, join(root, "demo/server.js"), "--port", "0"], {
    cwd: scratchFolder(),
  });
  const [url, page] = await Promise.all([addressOf(server), newPage()]);
  const errors: unknown[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(url);
  expect(await page.locator("aside pre").textContent()).toContain(`src="${url}/assistant/elements.js"`);

  await sendFrom(page, "Hello from the demo");
  await untilAnswerShows(page, "Demo engine.");
  await page.reload();
  await untilAnswerShows(page, "Hello from the demo");

  await page.evaluate(axe.source);
  const audit = 'axe.run({ exclude: "assistant-conversation" }).then(({ violations }) => violations)';
  expect(await page.evaluate(audit)).toEqual([]);
  expect(errors).toEqual([]);
});
