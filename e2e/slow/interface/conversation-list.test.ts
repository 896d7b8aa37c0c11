import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { expectMessages, SCRIPT, send, startSite } from "../../elements/site.js";

it("keeps several conversations with no script of the page's, over a reload, and downloads one", async () => {
  const site = await startSite({
    body: `${SCRIPT}<assistant-conversation-list for="chat"></assistant-conversation-list>
      <assistant-conversation id="chat"></assistant-conversation>`,
    headers: { "content-security-policy": "default-src 'self'; require-trusted-types-for 'script'" },
  });
  const page = await site.open();
  for (const text of ["Trains", "Ferries: Oslo/Kiel?"]) {
    await page.getByRole("button", { name: "New conversation" }).click();
    await send(page, text);
    (await site.engine.next()).say("**Ja**, gewiß.").finish();
    await expectMessages(page, text, "Ja, gewiß.");
  }
  await page.getByRole("button", { name: "Trains", exact: true }).click();
  await page.reload();
  await expectMessages(page, "Trains", "Ja, gewiß.");

  await page.getByRole("button", { name: "Actions for Ferries" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: "Export as Markdown" }).click(),
  ]);
  expect(download.suggestedFilename()).toBe("Ferries Oslo Kiel.md");
  expect(readFileSync(await download.path(), "utf8")).toContain("## Assistant\n\n**Ja**, gewiß.\n");
  expect(site.errors).toEqual([]);
});
