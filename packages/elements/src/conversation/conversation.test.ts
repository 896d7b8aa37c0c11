import { expect } from "chai";
import { html } from "lit";
import { emptySnapshot } from "../../../transport/src/protocol/conversation.js";
import type { Receipt } from "../../../transport/src/protocol/operations.js";
import type { Backend } from "../../../transport/src/store/backend.js";
import type { AssistantConversation } from "../index.js";
import { cleanUp, mountChat, openChat } from "../test/chat.js";
import { mount, parts, until } from "../test/dom.js";
import { isSend, serve } from "../test/server.js";

afterEach(cleanUp);

/** A backend that counts its subscriptions and records what is sent. */
function countingBackend(): Backend & { opened: number; closed: number; sent: unknown[] } {
  const backend: ReturnType<typeof countingBackend> = {
    opened: 0,
    closed: 0,
    sent: [],
    read: async ({ conversationId }) => emptySnapshot(conversationId),
    async send({ messageId, text, data }) {
      backend.sent.push({ text, data });
      return { messageId, turnId: messageId, status: "accepted" };
    },
    subscribe({ conversationId }, observer) {
      const snapshot = emptySnapshot(conversationId);
      backend.opened++;
      observer.actor("ada");
      observer.event({ type: "snapshot", cursor: snapshot.cursor, snapshot });
      observer.connection({ state: "live" });
      return { reconnect() {}, close: () => void backend.closed++ };
    },
  };
  return backend;
}

describe("<assistant-conversation>", () => {
  it("sends a message, streams the answer, and tells the page of both", async () => {
    const chat = await openChat();
    const receipts: Receipt[] = [];
    const types = new Set<string>();
    chat.element.parentElement?.addEventListener("assistant-accepted", ({ detail }) => receipts.push(detail));
    chat.element.parentElement?.addEventListener("assistant-event", ({ detail }) => types.add(detail.type));
    await chat.send("Hi");
    const run = (await chat.server.engine.next()).say("Hello");
    await chat.shows("Hi", "Hello");
    run.say(" there");
    await chat.shows("Hi", "Hello there");
    const [turn] = (await chat.server.read()).conversationLog;
    await until(() => receipts.length);
    expect(receipts).to.deep.equal([
      { messageId: turn?.messages[0]?.messageId, turnId: turn?.turnId, status: "accepted" },
    ]);
    expect([...types]).to.include("delta");
  });

  it("lets a reply land in its own conversation when conversation-id changes mid-stream", async () => {
    const chat = await openChat({ conversationId: "a" });
    await chat.send("In A");
    const run = (await chat.server.engine.next()).say("For");
    await chat.shows("In A", "For");
    await chat.write("A's draft");

    chat.element.setAttribute("conversation-id", "b");
    await chat.shows();
    await until(() => chat.input.value === "");
    run.say(" A alone").finish();
    await chat.send("In B");
    (await chat.server.engine.next()).say("For B").finish();
    await chat.shows("In B", "For B");

    chat.element.setAttribute("conversation-id", "a");
    await chat.shows("In A", "For A alone");
    await until(() => chat.input.value === "A's draft");
  });

  it("gives the conversation that its properties name, without waiting for a render", async () => {
    const { element } = await openChat();
    element.conversationId = "other";
    expect(element.conversation?.conversationId).to.equal("other");
    element.conversationId = "";
    expect(element.conversation === undefined).to.equal(true);
  });

  it("moves text typed before it had a conversation-id into that conversation, and into no other", async () => {
    const chat = await mountChat(await serve(), { conversationId: "", draftWhileLoading: true });
    await chat.write("Early");
    expect(chat.element.conversation === undefined).to.equal(true);
    chat.element.conversationId = "made";
    await chat.send(" words");
    expect((await chat.server.engine.next()).prompt).to.equal("Early words");

    for (const scope of [{ actorKey: "bob" }, { workspace: "other" }]) {
      chat.element.conversationId = "";
      await chat.element.updateComplete;
      await chat.write("Private");
      Object.assign(chat.element, { conversationId: "next", ...scope });
      expect(chat.element.conversation?.$draft.get()).to.equal("");
    }
  });

  it("shares one draft and transcript between two elements of one conversation", async () => {
    const first = await openChat();
    const second = await mountChat(first.server);
    await first.write("Shared");
    await until(() => second.input.value === "Shared");
    await second.send("!");
    await first.shows("Shared!");
  });

  it("shows the next actor nothing of the last, whose draft is erased", async () => {
    const chat = await openChat({ actorKey: "ada" });
    await chat.send("Ada's message");
    (await chat.server.engine.next()).say("Ada's answer").finish();
    await chat.shows("Ada's message", "Ada's answer");
    await chat.write("Ada's secret");
    const kept = (): string => JSON.stringify([localStorage, sessionStorage]);
    await until(() => kept().includes("Ada's secret"));

    chat.server.actor = "bob";
    chat.element.actorKey = "bob";
    await until(() => chat.element.conversation?.$snapshot.get());
    await chat.shows();
    expect(chat.input.value).to.equal("");
    expect(kept()).not.to.contain("Ada's secret");
  });

  it("erases the draft, and shows nothing, when the page signs out by emptying actor-key", async () => {
    const chat = await openChat({ actorKey: "ada" });
    await chat.send("Hi");
    await chat.shows("Hi");
    await chat.write("Left behind");
    expect(JSON.stringify(localStorage)).to.contain("Left behind");
    chat.element.setAttribute("actor-key", "");
    await chat.shows();
    expect(chat.input.value).to.equal("");
    expect(JSON.stringify(localStorage)).not.to.contain("Left behind");
  });

  it('asks nothing of the server with auth="token" until it has getToken, and then always uses the newest', async () => {
    const server = await serve({
      handler: {
        authenticate: (request) =>
          request.headers.get("authorization") === `Bearer ${valid}` ? { actor: "ada" } : null,
      },
    });
    let valid = "first";
    const chat = await mountChat(server, { auth: "token" });
    expect(chat.element.conversation === undefined).to.equal(true);
    chat.element.getToken = () => "first";
    const conversation = chat.element.conversation;
    await until(() => conversation?.$snapshot.get());

    valid = "second";
    chat.element.getToken = () => "second";
    await chat.send("Hi");
    expect((await server.engine.next()).prompt).to.equal("Hi");
    expect(chat.element.conversation === conversation).to.equal(true);
  });

  it("makes its requests through `request`, from its surface and workspace", async () => {
    const chat = await openChat({
      surface: "help",
      workspace: "acme",
      request: (url, init) =>
        fetch(url, { ...init, headers: [...new Headers(init.headers), ["x-csrf", "abc"]] }),
    });
    const sends: Request[] = [];
    chat.server.intercept = (request, pass) => (isSend(request) && sends.push(request), pass());
    await chat.send("Hi");
    const sent = await until(() => sends[0]);
    expect(sent.headers.get("x-csrf")).to.equal("abc");
    expect(Object.fromEntries(new URL(sent.url).searchParams)).to.deep.equal({
      surface: "help",
      workspace: "acme",
    });
  });

  it("talks to a `backend`, with the `data` that it has at each send", async () => {
    const backend = countingBackend();
    const chat = await openChat({ backend, data: { page: 1 } });
    await chat.send("One");
    chat.element.data = () => ({ page: 2 });
    await chat.send("Two");
    await until(() => backend.sent.length === 2);
    expect(backend.sent).to.deep.equal([
      { text: "One", data: { page: 1 } },
      { text: "Two", data: { page: 2 } },
    ]);
    expect(backend.opened).to.equal(1);
  });

  it("keeps its subscription when it is moved, lets go when it is removed, and starts again when it returns", async () => {
    const backend = countingBackend();
    const chat = await openChat({ backend });
    const { element } = chat;
    const { conversation } = element;
    element.remove();
    await element.updateComplete;
    const box = mount(html`<div></div>`);
    box.append(element);
    await chat.write("Moved");
    expect(element.conversation === conversation).to.equal(true);
    expect([backend.opened, backend.closed]).to.deep.equal([1, 0]);

    element.remove();
    await until(() => backend.closed === 1);
    box.append(element);
    await until(() => backend.opened === 2 && parts(element, "welcome").length === 1);
  });

  it("retains nothing until it is in the page", async () => {
    const element: AssistantConversation = document.createElement("assistant-conversation");
    const backend = (element.backend = countingBackend());
    expect(element.conversation === undefined).to.equal(true);
    expect(backend.opened).to.equal(0);
  });
});
