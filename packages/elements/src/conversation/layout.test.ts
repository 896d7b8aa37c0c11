import { expect } from "chai";
import { html } from "lit";
import { retainConversation } from "../../../transport/src/index.js";
import type { AssistantComposer, AssistantConversation } from "../index.js";
import { cleanUp, mountChat, openChat } from "../test/chat.js";
import { all, button, focused, mount, part, parts, textOf, until } from "../test/dom.js";
import { serve } from "../test/server.js";

afterEach(cleanUp);

describe("the conversation's size", () => {
  const heightIn = async (parent: string, own = ""): Promise<number> => {
    const box = mount(
      html`<div style=${parent}>
        <assistant-conversation conversation-id="" style=${own}></assistant-conversation>
      </div>`,
    );
    const frame = await part(box, "frame");
    const composer = await part(box, "composer");
    expect(frame.getBoundingClientRect().bottom - composer.getBoundingClientRect().bottom).to.equal(16);
    return frame.offsetHeight;
  };

  it("is usable when the page gives it no height", async () => {
    expect(await heightIn("")).to.equal(Math.min(640, innerHeight));
    expect(await heightIn("", "display: block")).to.equal(Math.min(640, innerHeight));
  });

  it("is what its parent or its own style gives it", async () => {
    expect(await heightIn("height: 300px")).to.equal(300);
    expect(await heightIn("height: 900px")).to.equal(900);
    expect(await heightIn("", "height: 250px")).to.equal(250);
    expect(await heightIn("", "max-height: 250px")).to.equal(250);
    expect(await heightIn("", "display: block; height: 250px")).to.equal(250);
    expect(await heightIn("display: grid; grid-template-rows: 350px")).to.equal(350);
    expect(await heightIn("display: flex; flex-direction: column; height: 700px", "flex: 1")).to.equal(700);
  });
});

describe("the conversation's slots, parts and words", () => {
  it("welcomes in an empty conversation, although it holds white space", async () => {
    const { element } = await openChat({}, "\n  ");
    expect(textOf(await part(element, "welcome"))).to.equal("How can I help?");
  });

  it("greets with the page's welcome, as text, and with none if that is empty", async () => {
    const { element } = await openChat({ welcome: "<b>Ahoy</b>" });
    expect(textOf(await part(element, "welcome"))).to.equal("<b>Ahoy</b>");
    element.setAttribute("welcome", "");
    await until(() => parts(element, "welcome").length === 0);
    element.removeAttribute("welcome");
    expect(textOf(await part(element, "welcome"))).to.equal("How can I help?");
  });

  it("adds named slots to the default layout, in order", async () => {
    const chat = await openChat(
      {},
      html`<p slot="footer">[footer]</p>
        <button slot="composer-tools">[tool]</button>
        <p slot="empty">[empty]</p>
        <p slot="header">[header]</p>`,
    );
    const slotted = (): string | undefined =>
      textOf(chat.element)
        .match(/\[\w+\]/g)
        ?.join("");
    await until(() => slotted() === "[header][empty][tool][footer]");
    expect(parts(chat.element, "welcome")).to.have.length(0);
    await chat.send("Hi");
    await until(() => slotted() === "[header][tool][footer]");
  });

  it("gives way to the page's own layout, for as long as there is one", async () => {
    const chat = await openChat(
      {},
      html`<assistant-composer></assistant-composer><assistant-transcript></assistant-transcript>`,
    );
    expect(all(chat.element, "textarea")).to.have.length(1);
    await chat.send("Hi");
    await chat.shows("Hi");
    for (const child of [...chat.element.children]) child.remove();
    await until(() => chat.element.shadowRoot?.querySelector("assistant-composer"));
    await chat.shows("Hi");
  });

  it("can be styled through its properties and the parts of every depth", async () => {
    mount(
      html`<style>
        assistant-conversation {
          --assistant-accent: rgb(1, 2, 3);
        }
        ::part(input),
        ::part(message-user),
        ::part(inline-code) {
          color: rgb(4, 5, 6);
        }
      </style>`,
    );
    const chat = await openChat();
    await chat.send("Hi");
    (await chat.server.engine.next()).say("`code`").finish();
    for (const name of ["input", "message-user", "inline-code"]) {
      expect(getComputedStyle(await part(chat.element, name)).color, name).to.equal("rgb(4, 5, 6)");
    }
    await chat.write("x");
    const send = await part(chat.element, "send");
    await until(() => getComputedStyle(send).backgroundColor === "rgb(1, 2, 3)");
  });

  it("passes the speakers and the page's renderers on to the transcript", async () => {
    const chat = await openChat({
      labels: { assistant: "Harbour Books" },
      avatars: { assistant: "HB" },
      renderers: {
        messageActions: ({ role }) =>
          role === "assistant"
            ? Object.assign(document.createElement("button"), { textContent: "Share" })
            : undefined,
      },
    });
    await chat.send("Hi");
    (await chat.server.engine.next()).say("Hello").finish();
    expect(textOf(await part(chat.element, "speaker-assistant"))).to.equal("Harbour Books");
    expect(textOf(await part(chat.element, "avatar-assistant"))).to.equal("HB");
    expect((await button(chat.element, "Share")).getRootNode() === document).to.equal(true);
  });

  it("passes its words and options on to the transcript and the markdown", async () => {
    const chat = await openChat({
      strings: { placeholder: "Frag etwas", copy: "Kopieren" },
      fenceRenderers: {
        shout: ({ code }) => Object.assign(document.createElement("p"), { textContent: code.toUpperCase() }),
      },
    });
    chat.element.setAttribute("user-message-format", "markdown");
    chat.element.setAttribute("image-origins", ` https://a.example\n${location.origin} `);
    await chat.send("**Hi**");
    (await chat.server.engine.next()).say("```shout\nhello\n```").finish();
    await chat.shows("Hi", "HELLO");
    await button(chat.element, "Kopieren");
    expect(chat.input.placeholder).to.equal("Frag etwas");
    const [markdown] = all<HTMLElementTagNameMap["assistant-markdown"]>(chat.element, "assistant-markdown");
    expect(markdown?.imageOrigins).to.deep.equal(["https://a.example", location.origin]);
  });
});

describe("a part outside the provider", () => {
  const draftOf = async (composer: Element, text: string): Promise<unknown> => {
    const input = await part<HTMLTextAreaElement>(composer, "input");
    return until(() => input.value === text);
  };

  it("follows the element that `for` names, although that comes later and switches", async () => {
    const composer = mount<AssistantComposer>(html`<assistant-composer for="late"></assistant-composer>`);
    await composer.updateComplete;
    const { endpoint } = await serve();
    const provider = mount<AssistantConversation>(
      html`<assistant-conversation id="late" endpoint=${endpoint}></assistant-conversation>`,
    );
    await until(() => provider.conversation?.$snapshot.get());
    provider.conversation?.$draft.set("first");
    await draftOf(composer, "first");
    provider.conversationId = "second";
    await draftOf(composer, "");
    expect(composer.conversation?.conversationId).to.equal("second");
    composer.for = "nobody";
    await until(() => composer.conversation === undefined);
  });

  it("takes the focus from the element that it names", async () => {
    const { endpoint } = await serve();
    const box = mount(
      html`<div>
        <assistant-conversation id="main" endpoint=${endpoint}>
          <assistant-transcript></assistant-transcript>
        </assistant-conversation>
        <assistant-composer for="main"></assistant-composer>
      </div>`,
    );
    const input = await part(box, "input");
    box.querySelector("assistant-conversation")?.focus();
    await until(() => focused() === input);
  });

  it("shows the conversation that it is given, and catches up after being out of the page", async () => {
    const server = await serve();
    const conversation = retainConversation({ endpoint: server.endpoint });
    const composer = mount<AssistantComposer>(
      html`<assistant-composer .conversation=${conversation}></assistant-composer>`,
    );
    await (await mountChat(server)).write("here");
    await draftOf(composer, "here");
    const box = composer.parentElement;
    composer.remove();
    conversation.$draft.set("meanwhile");
    expect(composer.isUpdatePending).to.equal(false);
    box?.append(composer);
    await draftOf(composer, "meanwhile");
    conversation.release();
  });
});
