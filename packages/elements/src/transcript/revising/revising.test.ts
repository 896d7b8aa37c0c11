import { sendKeys } from "@web/test-runner-commands";
import { expect } from "chai";
import { cleanUp, mountChat, type Chat } from "../../test/chat.js";
import { all, button, focused, part, parts, textOf, until } from "../../test/dom.js";
import { problemResponse, serve } from "../../test/server.js";
import { click, closeStages, history, openStage, topOf } from "../test/stage.js";

afterEach(cleanUp);
afterEach(closeStages);

const exchanges = (count: number): [string, string][] =>
  Array.from({ length: count }, (_, index) => [`Q${index + 1}`, `A${index + 1}`]);

async function chatWith(count: number): Promise<Chat> {
  const server = await serve();
  await server.seed(exchanges(count));
  const chat = await mountChat(server);
  chat.element.style.height = "560px";
  await ready(chat);
  return chat;
}

const ready = ({ element }: Chat) =>
  until(() => parts(element, "message-regenerate").some(({ ariaDisabled }) => !ariaDisabled));

async function answer(chat: Chat, text: string): Promise<void> {
  (await chat.server.engine.next()).say(text).finish();
  await until(() => textOf(chat.element).includes(text));
  await ready(chat);
}

async function press({ element }: Chat, name: string): Promise<void> {
  await click(await button(element, name));
}

/** Opens the editor of the first drawn message, and adds to its text. */
async function edit(chat: Chat, more: string, opener = "Edit message"): Promise<HTMLTextAreaElement> {
  await press(chat, opener);
  const box = await part<HTMLTextAreaElement>(chat.element, "editor-input");
  await sendKeys({ type: more });
  return box;
}

function refuse({ server }: Chat, method = "POST"): () => void {
  server.intercept = (request, pass) =>
    request.method === method ? problemResponse(403, "not_now", "Not now.") : pass();
  return () => (server.intercept = undefined);
}

const showsVersion = ({ element }: Chat, place: string) =>
  until(() => parts(element, "versions").map(textOf).join() === place, place);
const enter = () => sendKeys({ press: "Enter" });

function listen({ element }: Chat): string[] {
  const region = all(all(element, "assistant-transcript")[0]!, ".visually-hidden[aria-live]")[0]!;
  const heard: string[] = [];
  new MutationObserver(() => region.textContent && heard.push(region.textContent)).observe(region, {
    childList: true,
  });
  return heard;
}

describe("an edit", () => {
  it("starts a branch, leaves the draft alone, and keeps the earlier version", async () => {
    const chat = await chatWith(2);
    await chat.write("A draft");
    await edit(chat, " again");
    await enter();
    await answer(chat, "B1");
    await chat.shows("Q1 again", "B1");
    await showsVersion(chat, "2 of 2");
    expect(chat.input.value).to.equal("A draft");
    await press(chat, "Previous version");
    await chat.shows("Q1", "A1", "Q2", "A2");
  });

  it("leaves the caret in the composer once it is saved, as Regenerate does", async () => {
    const chat = await chatWith(1);
    await edit(chat, " again");
    await enter();
    await answer(chat, "B1");
    expect(focused() === chat.input).to.equal(true);
    await press(chat, "Regenerate");
    await answer(chat, "C1");
    expect(focused() === chat.input).to.equal(true);
  });

  it("is called off by Escape, which returns the focus, and no key reaches the page", async () => {
    const chat = await chatWith(1);
    const keys: string[] = [];
    chat.element.addEventListener("keydown", ({ key }) => keys.push(key));
    await edit(chat, "/k");
    await sendKeys({ press: "Escape" });
    await chat.shows("Q1", "A1");
    expect(focused()?.ariaLabel).to.equal("Edit message");
    expect(keys).to.deep.equal([]);
  });

  it("cannot be saved while it is blank, or while an answer is under way", async () => {
    const chat = await chatWith(1);
    const box = await edit(chat, "");
    const save = await part(chat.element, "editor-save");
    box.select();
    await sendKeys({ press: "Backspace" });
    expect(save.ariaDisabled).to.equal("true");
    await sendKeys({ type: "New" });
    expect(save.ariaDisabled).to.equal(null);
    await chat.element.conversation!.send({ text: "Q2" });
    await until(() => save.ariaDisabled);
    await enter();
    await answer(chat, "A2");
    expect([box.isConnected, box.value, focused() === box]).to.deep.equal([true, "New", true]);
  });

  it("shows in its message's place when it fails, and keeps its text through a second failure", async () => {
    const chat = await chatWith(2);
    refuse(chat);
    await edit(chat, " again");
    await enter();
    await until(() => textOf(parts(chat.element, "turn")[0]!).includes("Not sent. Not now."));
    await chat.shows("Q1 again", "A1", "Q2", "A2");

    const allow = refuse(chat, "DELETE");
    const box = await edit(chat, "!", "Edit");
    await enter();
    await part(chat.element, "status-problem");
    expect([box.isConnected, box.value]).to.deep.equal([true, "Q1 again!"]);
    allow();
    await enter();
    await answer(chat, "B1");
    await chat.shows("Q1 again!", "B1");
    expect(parts(chat.element, "delivery")).to.have.length(0);
  });

  it("goes to the composer when its message is taken away", async () => {
    const chat = await chatWith(1);
    await edit(chat, " again");
    await chat.element.conversation!.delete();
    await until(() => chat.input.value === "Q1 again");
  });

  it("is still open when its turn has been out of the DOM", async () => {
    const stage = await openStage(history(60));
    await stage.publish({ type: "state", patch: { capabilities: { branches: true } } });
    await stage.scrollTo(0);
    await click(await button(stage.element, "Edit message"));
    await part(stage.element, "editor");
    await sendKeys({ type: "!" });
    stage.scroller.focus();
    getSelection()!.removeAllRanges();
    await stage.scrollTo(1e6);
    expect(parts(stage.element, "editor")).to.have.length(0);
    await stage.scrollTo(0);
    expect((await part<HTMLTextAreaElement>(stage.element, "editor-input")).value).to.equal("Question 0.!");
  });
});

describe("a regeneration", () => {
  it("never shows the message twice or not at all, and only the new answer is announced", async () => {
    const chat = await chatWith(2);
    const heard = listen(chat);
    const counts = new Set<number>();
    new MutationObserver(() => counts.add(parts(chat.element, "message-user").length)).observe(
      (await part(chat.element, "transcript")).getRootNode(),
      { childList: true, subtree: true },
    );
    await click(parts(chat.element, "message-regenerate")[1]!);
    await answer(chat, "B2");
    await showsVersion(chat, "2 of 2");
    await until(() => heard.length);
    await press(chat, "Previous version");
    await chat.shows("Q1", "A1", "Q2", "A2");
    await until(() => heard.length > 1);
    expect([...counts]).to.deep.equal([2]);
    expect(heard).to.deep.equal(["B2", "Version 1 of 2"]);
  });

  it("keeps the answer when it fails, and offers no Edit", async () => {
    const chat = await chatWith(1);
    const allow = refuse(chat);
    await press(chat, "Regenerate");
    await button(chat.element, "Retry");
    const note = await part(chat.element, "delivery");
    expect(all(note, "p, button").map(textOf)).to.deep.equal([
      "Not regenerated. Not now.",
      "Retry",
      "Discard",
    ]);
    await chat.shows("Q1", "A1");
    allow();
    await press(chat, "Retry");
    await answer(chat, "B1");
    await chat.shows("Q1", "B1");
  });
});

describe("the controls", () => {
  const names = ["message-edit", "message-regenerate", "version-previous"];

  it("are inactive while an answer is under way", async () => {
    const chat = await chatWith(2);
    await click(parts(chat.element, "message-regenerate")[1]!);
    await showsVersion(chat, "2 of 2");
    const controls = names.flatMap((name) => parts(chat.element, name));
    expect(controls.map(({ ariaDisabled }) => ariaDisabled)).to.deep.equal(Array(4).fill("true"));
    for (const control of controls) control.click();
    await answer(chat, "B2");
    await chat.shows("Q1", "A1", "Q2", "B2");
    expect(parts(chat.element, "status-problem")).to.have.length(0);
  });

  it("are absent where the server lacks the capability", async () => {
    const stage = await openStage([{ ...history(1)[0]!, siblingIds: ["other", "t0"] }]);
    const shown = () => [...names, "feedback-up"].filter((name) => parts(stage.element, name).length > 0);
    expect(shown()).to.deep.equal([]);
    await stage.publish({ type: "state", patch: { capabilities: { branches: true, feedback: true } } });
    await until(() => shown().length === 4);
  });

  it("keep their place and the focus on a change to a branch that is longer than a page", async () => {
    const chat = await chatWith(30);
    const conversation = chat.element.conversation!;
    await conversation.loadOlder();
    await conversation.regenerate(conversation.$snapshot.get()!.conversationLog[4]!.turnId);
    await answer(chat, "B5");
    await showsVersion(chat, "2 of 2");
    const previous = await button(chat.element, "Previous version");
    const top = topOf(previous);
    await click(previous);
    await showsVersion(chat, "1 of 2");
    await until(() => focused()?.ariaLabel === "Previous version");
    expect(topOf(focused()!)).to.be.closeTo(top, 1);
    await until(() => textOf(chat.element).includes("Q6"));
    expect(topOf(focused()!)).to.be.closeTo(top, 1);
  });
});

describe("a rating", () => {
  async function rated(): Promise<{ chat: Chat; reported: unknown[] }> {
    const chat = await chatWith(1);
    const reported: unknown[] = [];
    chat.element.addEventListener("assistant-feedback", ({ detail }) => reported.push(detail));
    return { chat, reported };
  }

  it("is stored and reported, and a second press takes it back", async () => {
    const { chat, reported } = await rated();
    const down = await button(chat.element, "Bad answer");
    await click(down);
    await until(() => down.ariaPressed === "true" && reported.length === 1);
    const { turnId, messages } = (await chat.server.read()).conversationLog[0]!;
    expect(messages[1]).to.include({ feedback: "down" });
    await click(down);
    await until(() => down.ariaPressed === "false" && reported.length === 2);
    const about = { conversationId: "default", turnId, messageId: messages[1]!.messageId };
    expect(reported).to.deep.equal([
      { ...about, feedback: "down" },
      { ...about, feedback: null },
    ]);
  });

  it("is neither shown nor reported if the server refuses it", async () => {
    const { chat, reported } = await rated();
    refuse(chat, "PUT");
    await press(chat, "Good answer");
    await part(chat.element, "status-problem");
    expect([(await button(chat.element, "Good answer")).ariaPressed, reported]).to.deep.equal(["false", []]);
  });
});
