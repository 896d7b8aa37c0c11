import { sendKeys } from "@web/test-runner-commands";
import { expect } from "chai";
import { html } from "lit";
import { cleanUp } from "../test/chat.js";
import { button, mount, part, parts, textOf, unmountAll, until } from "../test/dom.js";
import { problemResponse, serve } from "../test/server.js";
import { focusIsOn, openSidebar, press, record } from "./test/sidebar.js";
import { askIn } from "./test/titles.js";

afterEach(cleanUp);

describe("the list beside a conversation", () => {
  it("switches it, and a reply lands in its own conversation, marked as working and then unread", async () => {
    const { server, list, chat, link, shows } = await openSidebar(["Trains", "Boats"]);
    (await link("Boats")).click();
    await until(() => textOf(chat).includes("About Boats."));
    await chat.submitText("More");
    const run = await server.engine.next();
    await shows("Boats", "Trains");
    (await link("Trains")).click();
    await part(await link("Boats"), "list-working");
    run.say("They float.").finish();
    await part(await link("Boats"), "list-unread");
    expect(textOf(await part(list, "list-item-current"))).to.equal("Trains");
    expect(textOf(chat)).not.to.contain("They float.");

    (await link("Boats")).click();
    await until(() => textOf(chat).includes("They float.") && !chat.conversation?.$snapshot.get()?.unread);
    expect((await server.read("Boats")).unread).to.equal(false);
  });

  it("leaves unread what a hidden conversation shows, until it is in view", async () => {
    const { server, chat, link } = await openSidebar(["default"]);
    chat.hidden = true;
    await new Promise((resolve) => new IntersectionObserver(resolve).observe(chat));
    (await askIn(server, "default")).say("Yes").finish();
    await until(() => chat.conversation?.$snapshot.get()?.unread);
    await part(await link("default"), "list-unread");
    chat.hidden = false;
    await until(() => !chat.conversation?.$snapshot.get()?.unread);
  });

  it("starts a new one with the caret in the composer, and New leads back to its unsent draft", async () => {
    const { server, list, chat, link, shows } = await openSidebar(["default"]);
    await until(() => textOf(chat).includes("About default."));
    (await button(list, "New conversation")).click();
    await focusIsOn("Message");
    await until(() => chat.conversation?.$snapshot.get()?.headTurnId === null);
    await sendKeys({ type: "Planes" });
    (await link("default")).click();
    await until(() => textOf(chat).includes("About default."));
    (await button(list, "New conversation")).click();
    await until(() => chat.conversation?.$canSend.get());
    await press("Enter");
    (await server.engine.next()).say("They fly.").finish();
    await shows("Planes", "default");
    const used = chat.conversationId;
    (await button(list, "New conversation")).click();
    expect(chat.conversationId).not.to.equal(used);
  });

  it("comes back to its conversation in the same tab, unless the page names one", async () => {
    const { server, link } = await openSidebar(["Trains", "Boats"]);
    (await link("Boats")).click();
    for (const named of [undefined, "Trains"]) {
      unmountAll();
      const root = mount(
        html`<div>
          <assistant-conversation-list for="chat"></assistant-conversation-list>
          <assistant-conversation
            id="chat"
            endpoint=${server.endpoint}
            .conversationId=${named}
          ></assistant-conversation>
        </div>`,
      );
      expect(textOf(await part(root, "list-item-current"))).to.equal(named ?? "Boats");
    }
  });

  it("lets the page prevent a switch", async () => {
    const { root, chat, link } = await openSidebar(["Trains"]);
    const selected = record(root, "assistant-conversation-select", true);
    (await link("Trains")).click();
    expect([selected, chat.conversationId]).to.deep.equal([
      [{ conversationId: "Trains", isNew: false }],
      undefined,
    ]);
  });

  it("waits for that element's token, and shows nothing of one actor to the next", async () => {
    const authenticate = (request: Request) => ({
      actor: request.headers.get("authorization")?.slice(7) ?? "nobody",
    });
    const server = await serve({ handler: { authenticate } });
    await server.seed([["Ada's", "Yes"]]);
    server.actor = "bo";
    await server.seed([["Bo's", "Yes"]]);
    const { list, chat, shows, link } = await openSidebar(
      [],
      () =>
        html`<div>
          <assistant-conversation-list for="chat"></assistant-conversation-list>
          <assistant-conversation id="chat" auth="token" endpoint=${server.endpoint}></assistant-conversation>
        </div>`,
    );
    await part(list, "list-loading");
    Object.assign(chat, { actorKey: "1", getToken: () => "ada" });
    (await link("Ada's")).focus();
    await press("Delete");
    await part(list, "list-confirm");
    Object.assign(chat, { actorKey: "2", getToken: () => "bo" });
    await chat.updateComplete;
    await list.updateComplete;
    expect(textOf(list)).not.to.contain("Ada");
    await shows("Bo's");
    expect(parts(list, "list-confirm")).to.have.length(0);
  });

  it("names a `for` that leads nowhere, and works once the element is there", async () => {
    const view = () =>
      html`<div><assistant-conversation-list for="late"></assistant-conversation-list></div>`;
    const { server, list, shows } = await openSidebar(["Trains"], view);
    expect(textOf(await part(list, "list-notice"))).to.contain('the id "late"');
    mount(html`<assistant-conversation id="late" endpoint=${server.endpoint}></assistant-conversation>`);
    await shows("Trains");
  });
});

describe("the list alone", () => {
  const alone = (endpoint: string) =>
    html`<div lang="de" style="height: 400px">
      <assistant-conversation-list
        endpoint=${endpoint}
        .strings=${{ moreConversations: "Mehr", tryAgain: "Nochmal" }}
      ></assistant-conversation-list>
    </div>`;

  it("reports a choice, and marks it as read", async () => {
    const { server, root, list, link } = await openSidebar([], alone);
    const selected = record(root, "assistant-conversation-select");
    (await askIn(server, "a", "<b>Trains</b>")).say("Yes").finish();
    await part(list, "list-unread");
    (await link("<b>Trains</b>")).click();
    await part(list, "list-item-current");
    list.conversationId = "b";
    await list.updateComplete;
    await until(() => parts(list, "list-unread").length === 0);
    expect([selected, (await server.read("a")).unread]).to.deep.equal([
      [{ conversationId: "a", isNew: false }],
      false,
    ]);
  });

  it("groups by day, in the page's language", async () => {
    const { list, shows } = await openSidebar(["a", "b", ["c", 1], ["d", 3], ["e", 400]], alone);
    await shows("a", "b", "c", "d", "e");
    const [today, yesterday, weekday, date] = parts(list, "list-day").map(textOf);
    expect([today, yesterday]).to.deep.equal(["Heute", "Gestern"]);
    expect(`${weekday}, ${date}`).to.match(/^(\w+tag|Mittwoch), \d+\. \S+ \d{4}$/);
  });

  it("loads more on request and near the end", async () => {
    const { list, link } = await openSidebar(
      Array.from({ length: 82 }, (_, index) => `Chat ${index}`),
      alone,
    );
    const more = await button(list, "Mehr");
    more.focus({ preventScroll: true });
    await press("Enter");
    await focusIsOn("Chat 40");
    expect(parts(list, "list-link")).to.have.length(80);
    await press("End");
    await link("Chat 81");
    expect(parts(list, "list-more")).to.have.length(0);
  });

  it("shows why it could not load, and tries again", async () => {
    const { server, list, shows } = await openSidebar(["Trains"], alone);
    server.intercept = (request, pass) =>
      request.url.includes("/conversations") ? problemResponse(403, "forbidden", "Ask your admin.") : pass();
    expect(textOf(await part(list, "list-notice"))).to.contain("Ask your admin.");
    server.intercept = undefined;
    (await button(list, "Nochmal")).click();
    await shows("Trains");
  });
});
