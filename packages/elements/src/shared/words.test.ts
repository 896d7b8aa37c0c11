import { expect } from "chai";
import { html, LitElement } from "lit";
import { MAX_TEXT_LENGTH } from "../../../transport/src/protocol/limits.js";
import type { AssistantComposer, AssistantConversation } from "../index.js";
import { cleanUp, openChat } from "../test/chat.js";
import { button, mount, part, textOf, until } from "../test/dom.js";
import { problemResponse } from "../test/server.js";
import { Words } from "./words.js";

afterEach(cleanUp);

/** Shows its word as `willUpdate` sees it. */
class Probe extends LitElement {
  static override properties = { strings: { attribute: false } };
  declare strings: object | undefined;
  readonly words = new Words(this, { send: "Send" });
  early = "";

  protected override willUpdate(): void {
    this.early = this.words.value.send;
  }
}
customElements.define("assistant-probe", Probe);

describe("an element's words", () => {
  it("come from the nearest `strings` that has them, and follow a change", async () => {
    const chat = await openChat(
      { strings: { placeholder: "Outer", send: "Go" } },
      html`<assistant-composer .strings=${{ placeholder: "Inner", send: undefined }}></assistant-composer>`,
    );
    await button(chat.element, "Go");
    expect(chat.input.placeholder).to.equal("Inner");
    chat.element.strings = undefined;
    await button(chat.element, "Send");
  });

  it("come from the element that `for` names, although that comes later", async () => {
    const composer = mount<AssistantComposer>(html`<assistant-composer for="words"></assistant-composer>`);
    await button(composer, "Send");
    const provider = mount<AssistantConversation>(
      html`<assistant-conversation
        id="words"
        conversation-id=""
        .strings=${{ send: "Go" }}
      ></assistant-conversation>`,
    );
    await button(composer, "Go");
    provider.strings = { send: "Off" };
    await button(composer, "Off");
    composer.for = "nobody";
    await button(composer, "Send");
  });

  it("are new already in willUpdate, and stay one object under an equal table", async () => {
    const probe = mount<Probe>(html`<assistant-probe></assistant-probe>`);
    await probe.updateComplete;
    probe.strings = { send: "Go" };
    await probe.updateComplete;
    expect(probe.early).to.equal("Go");
    const before = probe.words.value;
    probe.strings = { send: "Go" };
    await probe.updateComplete;
    expect(probe.words.value).to.equal(before);
  });

  it("format numbers for the nearest `lang`, and for the browser under a malformed one", async () => {
    const chat = await openChat({ lang: "fr-CH", strings: { length: "{limit}" } });
    const length = await part(chat.element, "length");
    chat.element.conversation?.$draft.set("x ".repeat(MAX_TEXT_LENGTH / 2));
    await until(() => textOf(length) === "250 000");
    chat.element.lang = "en_US";
    await until(() => textOf(length) === MAX_TEXT_LENGTH.toLocaleString());
  });

  it("follow a `lang` that changes inside the page's own shadow root", async () => {
    const box = document.createElement("div");
    const probe = box.appendChild(new Probe());
    mount(html`<div></div>`)
      .attachShadow({ mode: "open" })
      .append(box);
    expect(probe.words.locale).to.equal("en");
    box.lang = "pt-BR";
    await until(() => probe.words.locale === "pt-BR");
  });

  it("replace a problem's sentence by its code, and may quote it", async () => {
    const chat = await openChat();
    chat.server.intercept = () => problemResponse(400, "too_late", "It is {late}.");
    await chat.element.conversation?.resumeQueue();
    const notice = await part(chat.element, "status-problem");
    expect(textOf(notice)).to.contain("It is {late}.");
    chat.element.strings = { problem_too_late: "Sorry ({detail})" };
    await until(() => textOf(notice).includes("Sorry (It is {late}.)"));
  });
});
