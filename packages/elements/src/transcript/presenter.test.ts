import { expect } from "chai";
import type { Message } from "../../../transport/src/protocol/conversation.js";
import { all, part, parts, textOf, until } from "../test/dom.js";
import { closeStages, history, openStage, said, turnAt } from "./test/stage.js";

afterEach(closeStages);

const notice = (kind: string): Message => ({
  messageId: kind,
  at: "",
  role: "notice",
  kind,
  text: `Plain ${kind}`,
});
const node = (textContent: string): HTMLElement =>
  Object.assign(document.createElement("b"), { textContent });

describe("speakers", () => {
  it("are named once a turn, in place of the hidden words, and as text", async () => {
    const turn = turnAt(0, [said("user", "Q"), said("assistant", "One"), said("assistant", "Two")]);
    const { element } = await openStage([turn], { labels: { assistant: "<i>Guide</i>" } });
    await part(element, "speaker-assistant");
    expect(parts(element, "speaker").map(textOf)).to.deep.equal(["<i>Guide</i>"]);
    expect(textOf(element)).to.include("You said:").and.not.include("The assistant said:");
  });

  it("have a picture or a short text for an avatar, which a screen reader passes over", async () => {
    const avatars = { user: "AL", assistant: "data:image/png;base64," };
    const { element } = await openStage(history(1), { avatars });
    const [text, picture] = [await part(element, "avatar-user"), await part(element, "avatar-assistant")];
    expect([textOf(text), text.ariaHidden]).to.deep.equal(["AL", "true"]);
    expect(picture).to.include({ src: avatars.assistant, alt: "" });
  });

  it("take a file's bare name for a picture", async () => {
    const { element } = await openStage(history(1), { avatars: { assistant: "img/bot.svg?v=2" } });
    expect((await part(element, "avatar-assistant")).getAttribute("src")).to.equal("img/bot.svg?v=2");
  });
});

describe("a message", () => {
  it("names the model that gave it, and has its time in the page's language", async () => {
    const stage = await openStage([turnAt(0, [said("assistant", "A", { author: "Large" })])], { lang: "fr" });
    expect(textOf(await part(stage.element, "message-author"))).to.equal("Large");
    await until(() => textOf(parts(stage.element, "message-time")[0]!).includes("mai 2024"));
  });

  it("shows its files with no empty bubble, also on its way", async () => {
    const file = (fileName: string) => [
      { attachmentId: fileName, fileName, mediaType: "text/plain", size: 2 },
    ];
    const stage = await openStage([turnAt(0, [said("user", "", { attachments: file("a.txt") })])]);
    void stage.conversation.send({ text: "", attachments: file("b.txt") });
    await until(() => parts(stage.element, "file-name").map(textOf).join() === "a.txt,b.txt");
    expect([...parts(stage.element, "message"), ...parts(stage.element, "message-copy")]).to.have.length(0);
  });
});

describe("renderers", () => {
  it("draw a notice in the page's own DOM, and leave its text where they fail or do not know it", async () => {
    const errors: unknown[] = [];
    const { onerror } = window;
    window.onerror = (message) => errors.push(message) > 0;
    const renderers = { notice: { plan: () => node("Drawn"), broken: () => JSON.parse("") as Node } };
    const stage = await openStage([turnAt(0, ["plan", "broken", "toString"].map(notice))], { renderers });
    await until(() => stage.element.querySelector(":scope > b"));
    await stage.begin("Hello");
    window.onerror = onerror;
    expect(parts(stage.element, "message-notice").map(textOf)).to.deep.equal([
      "Drawn",
      "Plain broken",
      "Plain toString",
    ]);
    expect(errors).to.have.length(1);
  });

  it("add buttons once for each message, whatever text arrives and however often they are passed", async () => {
    const asked: string[] = [];
    const messageActions = ({ role, text }: Message) => (
      asked.push(text),
      role === "user" ? undefined : node("Share")
    );
    const stage = await openStage(history(1), { renderers: { messageActions } });
    const share = await until(() => stage.element.querySelector("b"));
    const reply = await stage.begin("One");
    stage.element.renderers = { messageActions };
    await reply.add(" two");
    expect(asked).to.have.members(["Question 0.", "Answer 0.", "Go on."]);
    expect(share.checkVisibility()).to.equal(true);
  });

  it("have their nodes removed with their turns", async () => {
    const stage = await openStage(history(80), { renderers: { messageActions: ({ text }) => node(text) } });
    await until(() => stage.element.querySelector("b"));
    await stage.scrollTo(0);
    const nodes = [...stage.element.querySelectorAll("b")];
    expect(nodes).to.have.length(all(stage.element, "[part=message-actions]").length);
    expect(nodes.map(textOf)).to.include("Question 0.").and.not.include("Question 75.");
    stage.element.renderers = undefined;
    await until(() => !stage.element.querySelector("b"));
  });
});
