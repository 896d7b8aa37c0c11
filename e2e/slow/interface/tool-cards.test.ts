import * as v from "valibot";
import { expect, it } from "vitest";
import { defineTool } from "../../../dist/server-kit/src/runtime.js";
import { ELEMENT, SCRIPT, send, startSite } from "../../elements/site.js";

const PAGE_TOOLS = `<script type="module">
  window.shown = [];
  document.querySelector("assistant-conversation").pageTools = { show: ({ order }) => shown.push(order) };
</script>`;

it("runs an approved tool once across a reload and two tabs, and a page tool in one of them", async () => {
  const refunds: string[] = [];
  const input = v.object({ order: v.string() });
  const tools = {
    refund: defineTool({
      description: "Pays.",
      input,
      approval: "always",
      handler: ({ order }) => refunds.push(order),
    }),
    show: defineTool({ description: "Shows.", input, placement: "page" }),
  };
  const site = await startSite({ body: SCRIPT + ELEMENT + PAGE_TOOLS, runtime: { tools } });
  const first = await site.open();
  await send(first, "It came broken.");
  (await site.engine.next()).say("I can refund it.").call("refund", { order: "1042" }).finish();
  await first.getByRole("button", { name: "Approve" }).waitFor();
  await first.reload();
  const tabs = [first, await site.open()];

  // Both decisions are held until both tabs have clicked.
  const held: (() => Promise<void>)[] = [];
  await site.context.route("**/decision", async (route) => {
    if (held.push(() => route.continue()) === 2) await Promise.all(held.map((pass) => pass()));
  });
  for (const tab of tabs) {
    const card = tab.getByRole("group", { name: "Refund" });
    await card.getByText("1042").waitFor();
    await card.getByRole("button", { name: "Approve" }).click();
  }
  (await site.engine.next()).call("show", { order: "1042" }).finish();
  (await site.engine.next()).say("All done.").finish();
  for (const tab of tabs) await tab.getByRole("article").getByText("All done.").waitFor();

  expect(refunds).toEqual(["1042"]);
  expect((await Promise.all(tabs.map((tab) => tab.evaluate("shown")))).flat()).toEqual(["1042"]);
  for (const tab of tabs) expect(await tab.locator('[part~="status"]').count()).toBe(0);
  expect(site.errors).toEqual([]);
});
