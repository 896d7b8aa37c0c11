import { expect } from "chai";
import { html, type TemplateResult } from "lit";
import type { AssistantLauncher } from "../index.js";
import { focusIsOn, press, record } from "../list/test/sidebar.js";
import { askIn, serveTitles } from "../list/test/titles.js";
import { cleanUp } from "../test/chat.js";
import { button, focused, mount, part, parts, textOf, until } from "../test/dom.js";

afterEach(cleanUp);

const alone = (endpoint: string) =>
  html`<assistant-launcher endpoint=${endpoint} conversation-id="Trains"></assistant-launcher>`;
const around = (endpoint: string) =>
  html`<assistant-launcher>
    <assistant-conversation endpoint=${endpoint} conversation-id="Trains"></assistant-conversation>
  </assistant-launcher>`;

async function launch(view: (endpoint: string) => TemplateResult) {
  const server = await serveTitles(["Trains", "Boats"]);
  const root = mount(html`<div><button>Help</button>${view(server.endpoint)}</div>`);
  const launcher = root.querySelector("assistant-launcher") as AssistantLauncher;
  return { server, root, launcher, corner: await button(launcher, "Assistant") };
}

for (const [name, view] of Object.entries({ alone, "around a conversation": around })) {
  describe(`the launcher ${name}`, () => {
    it("opens into the composer, and Escape closes it with focus and draft kept", async () => {
      const { root, launcher, corner } = await launch(view);
      const toggles = record(root, "assistant-toggle");
      expect(launcher.conversation).to.equal(undefined);
      corner.focus();
      await press("Enter");
      await focusIsOn("Message");
      await until(() => textOf(launcher).includes("About Trains."));
      await press("a", "Escape");
      expect([focused() === corner, parts(launcher, "launcher-panel").length]).to.deep.equal([true, 0]);
      await press("Enter");
      await focusIsOn("Message");
      expect((focused() as HTMLTextAreaElement).value).to.equal("a");
      expect(toggles).to.deep.equal([{ open: true }, { open: false }, { open: true }]);
    });

    it("shows a badge for a reply that came while it was closed, until it is opened", async () => {
      const { server, launcher, corner } = await launch(view);
      corner.click();
      const run = await askIn(server, "Trains");
      (await button(launcher, "Close")).click();
      run.say("On time.").finish();
      await part(launcher, "launcher-badge");
      expect(textOf(launcher)).to.equal("New reply");
      corner.click();
      await until(() => launcher.conversation?.$snapshot.get()?.unread === false);
      expect(parts(launcher, "launcher-badge")).to.have.length(0);
    });
  });
}

describe("the launcher", () => {
  it("gives the focus back to the page's own button", async () => {
    const { root, launcher } = await launch(alone);
    (await button(root, "Help")).focus();
    launcher.open = true;
    await focusIsOn("Message");
    await press("Escape");
    await focusIsOn("Help");
  });

  it("leaves the focus alone when it comes open, and when it closes while the person is elsewhere", async () => {
    const { root, launcher } = await launch(
      (endpoint) => html`<assistant-launcher open endpoint=${endpoint}></assistant-launcher>`,
    );
    await part(launcher, "welcome");
    expect(focused() === document.body).to.equal(true);
    (await button(root, "Help")).focus();
    await press("Escape");
    expect(launcher.open).to.equal(true);
    launcher.open = false;
    await launcher.updateComplete;
    await focusIsOn("Help");
  });

  it("lets Escape close a dialog inside it first", async () => {
    const { launcher, corner } = await launch(
      (endpoint) =>
        html`<assistant-launcher endpoint=${endpoint}>
          <assistant-conversation-list slot="header" style="height: 240px"></assistant-conversation-list>
        </assistant-launcher>`,
    );
    corner.click();
    await focusIsOn("Message");
    (await part(launcher, "list-link")).focus();
    await press("Enter", "Delete", "Escape");
    await focusIsOn("Trains");
    expect([launcher.open, launcher.conversationId]).to.deep.equal([true, "Trains"]);
    await press("Escape");
    expect(launcher.open).to.equal(false);
  });

  it("stays in its corner, above the page, inside a transformed and clipped box, also once moved", async () => {
    const { root, launcher, corner } = await launch(alone);
    const box = mount(
      html`<div style="transform: scale(0.5); overflow: hidden; height: 1px; contain: paint"></div>`,
    );
    mount(html`<div style="position: fixed; inset: 0; z-index: 2147483647"></div>`);
    corner.click();
    await part(root, "launcher-panel");
    box.append(launcher);
    for (const name of ["launcher-button", "launcher-panel"]) {
      const { x, y, width, height, right } = (await part(launcher, name)).getBoundingClientRect();
      expect(document.elementFromPoint(x + width / 2, y + height / 2) === launcher).to.equal(true);
      expect(right).to.equal(document.documentElement.clientWidth - 20);
    }
  });
});
