import { sendKeys, sendMouse } from "@web/test-runner-commands";
import { expect } from "chai";
import { cleanUp } from "../test/chat.js";
import { button, part, parts, textOf, until } from "../test/dom.js";
import { problemResponse } from "../test/server.js";
import { focusIsOn, openSidebar, press, record } from "./test/sidebar.js";
import { askIn } from "./test/titles.js";

afterEach(cleanUp);

async function onRow(title: string) {
  const sidebar = await openSidebar(["Trains", "Boats", ["Planes", 1]]);
  (await sidebar.link(title)).focus();
  return sidebar;
}

describe("the list by keyboard", () => {
  it("is passed with few Tabs, and walked with arrows", async () => {
    const { list, chat, shows } = await onRow("Trains");
    await shows("Trains", "Boats", "Planes");
    (await button(list, "New conversation")).focus();
    for (const [key, name] of [
      ["Tab", "Search by title"],
      ["Tab", "Trains"],
      ["ArrowDown", "Boats"],
      ["Tab", "Actions for Boats"],
      ["Tab", "Archived"],
      ["Shift+Tab", "Actions for Boats"],
      ["End", "Planes"],
      ["ArrowUp", "Boats"],
      ["Enter", "Boats"],
    ]) {
      await press(key);
      await focusIsOn(name);
    }
    expect(chat.conversationId).to.equal("Boats");
  });

  it("keeps the focus on a row that moves to another day", async () => {
    const { server, shows } = await onRow("Planes");
    await askIn(server, "Planes");
    await shows("Planes", "Trains", "Boats");
    await focusIsOn("Planes");
  });

  it("filters, keeps the keys from the page, and Escape clears", async () => {
    const { root, list, shows } = await onRow("Trains");
    await press("Shift+Tab");
    const keys = record(root, "keydown");
    await sendKeys({ type: "BOA" });
    await shows("Boats");
    await sendKeys({ type: "x" });
    expect(textOf(await part(list, "list-empty"))).to.equal("No title matches your search.");
    await press("Escape");
    await shows("Trains", "Boats", "Planes");
    expect(keys).to.deep.equal([]);
  });

  it("renames on Enter or on leaving, and not on Escape or an input method's Enter", async () => {
    const { server, root, list, shows } = await onRow("Boats");
    const updates = record(root, "assistant-conversation-update");
    await press("F2", "x");
    (await part(list, "list-rename")).dispatchEvent(
      new KeyboardEvent("keydown", { key: "Enter", keyCode: 229 }),
    );
    await press("Escape");
    await focusIsOn("Boats");
    await press("F2", "A", "Enter");
    await focusIsOn("A");
    await press("Tab", "Enter", "Enter", "B", "Tab");
    await shows("Trains", "B", "Planes");
    await focusIsOn("Archived");
    expect((await server.read("Boats")).title).to.equal("B");
    expect(updates).to.deep.equal(["A", "B"].map((title) => ({ conversationId: "Boats", title })));
  });

  it("keeps a title that the server refuses, with the cause", async () => {
    const { server, list } = await onRow("Boats");
    server.intercept = (request, pass) =>
      request.method === "PATCH" ? problemResponse(429, "rate_limited", "Wait.") : pass();
    await press("F2", "A", "Enter");
    expect(textOf(await part(list, "list-notice"))).to.contain("Wait.");
    server.intercept = undefined;
    await press("b", "Enter");
    await focusIsOn("Ab");
  });

  it("archives and restores, and the focus goes to the next row", async () => {
    const { list, shows, link } = await onRow("Boats");
    await press("Tab", "Enter", "ArrowDown", "ArrowDown", "Enter");
    await shows("Trains", "Planes");
    await focusIsOn("Planes");
    expect(textOf(list)).to.contain("Conversation archived");
    await press("Tab", "Tab", "Enter");
    await shows("Boats");
    (await link("Boats")).focus();
    await press("Tab", "Enter", "ArrowUp", "ArrowUp");
    await focusIsOn("Restore");
    await press("Enter");
    await shows();
    await focusIsOn("New conversation");
    (await button(list, "Archived")).click();
    await shows("Trains", "Boats", "Planes");
  });

  it("deletes only after confirmation, and leaves the deleted conversation for a new one", async () => {
    const { server, root, list, chat, shows } = await onRow("Boats");
    const deleted = record(root, "assistant-conversation-delete");
    await press("Enter", "Delete");
    await focusIsOn("Keep it");
    expect(textOf(await part(list, "list-confirm"))).to.contain("Boats");
    await press("Escape");
    await focusIsOn("Boats");
    await press("Tab", "Enter", "End", "Enter", "Enter");
    await focusIsOn("Actions for Boats");
    expect((await server.read("Boats")).generation).to.equal(0);
    await press("Delete", "Tab", "Enter");
    await shows("Trains", "Planes");
    await focusIsOn("Planes");
    await part(chat, "welcome");
    expect(chat.conversationId).not.to.equal("Boats");
    expect(deleted).to.deep.equal([{ conversationId: "Boats" }]);
  });

  it("hands the page an export", async () => {
    const { root } = await onRow("Boats");
    const exported = record(root, "assistant-conversation-export", true);
    await press("Tab", "Enter", "ArrowDown", "Enter");
    expect(await until(() => exported[0])).to.deep.equal({
      conversationId: "Boats",
      fileName: "Boats.md",
      markdown: "# Boats\n\n## You\n\nBoats\n\n## Assistant\n\nAbout Boats.\n",
    });
    await focusIsOn("Actions for Boats");
  });

  it("closes a menu on Escape, on a second press of its button and on a press elsewhere", async () => {
    const { list, chat } = await onRow("Boats");
    async function click(element: Element): Promise<void> {
      const { x, y, width, height } = element.getBoundingClientRect();
      await sendMouse({ type: "click", position: [Math.round(x + width / 2), Math.round(y + height / 2)] });
    }
    const actions = await button(list, "Actions for Boats");
    for (const close of [() => click(actions), () => click(chat), () => press("Escape")]) {
      await click(actions);
      await focusIsOn("Rename");
      await close();
      expect([parts(list, "list-menu").length, actions.ariaExpanded]).to.deep.equal([0, "false"]);
    }
    await focusIsOn("Actions for Boats");
  });
});
