import { sendKeys } from "@web/test-runner-commands";
import { expect } from "chai";
import { button, parts, textOf, until } from "../test/dom.js";
import { click, closeStages, history, openStage, paragraphs, selectStartOf, topOf } from "./test/stage.js";

afterEach(closeStages);

describe("following", () => {
  it("opens at the end, and stays there while text arrives", async () => {
    const stage = await openStage(history(30));
    expect(stage.gap()).to.be.below(1);
    await (await stage.begin("Hello")).add(paragraphs(30));
    expect(stage.gap()).to.be.below(1);
    expect(parts(stage.element, "jump")).to.have.length(0);
  });

  it("is not ended by a layout shift", async () => {
    const stage = await openStage(history(10));
    const reply = await stage.begin(paragraphs(5));
    for (const height of [550, 200]) {
      stage.element.style.height = `${height}px`;
      await stage.rest();
    }
    await reply.add(paragraphs(10));
    expect(stage.gap()).to.be.below(1);
  });

  it("is not ended when the view grows and text arrives in the same frame", async () => {
    const stage = await openStage(history(10));
    const reply = await stage.begin(paragraphs(5));
    const { scrollTop } = stage.scroller;
    stage.element.style.height = "450px";
    expect(stage.scroller.scrollTop).to.be.below(scrollTop);
    await reply.add(paragraphs(10));
    expect(stage.gap()).to.be.below(1);
  });

  it("ends when the reader scrolls up, however little", async () => {
    const stage = await openStage(history(10));
    const reply = await stage.begin("Hello");
    await stage.scrollTo(stage.scroller.scrollTop - 10);
    const before = topOf(stage.find("Hello")!);
    await reply.add(paragraphs(10));
    await reply.end();
    expect(topOf(stage.find("Hello")!)).to.equal(before);
  });

  it("ends at an upward turn of the wheel, before anything has scrolled", async () => {
    const stage = await openStage(history(10));
    const reply = await stage.begin("Hello");
    stage.scroller.dispatchEvent(new WheelEvent("wheel", { deltaY: -3 }));
    await reply.add(paragraphs(10));
    expect(stage.gap()).to.be.above(200);
  });

  it("resumes when the reader comes back to within 48 px of the end", async () => {
    const stage = await openStage(history(10));
    const reply = await stage.begin("Hello");
    await stage.scrollTo(stage.scroller.scrollTop - 300);
    await stage.scrollTo(stage.scroller.scrollTop + 240);
    expect(stage.gap()).to.be.closeTo(60, 1);
    await stage.scrollTo(stage.scroller.scrollTop + 20);
    await reply.add(paragraphs(10));
    expect(stage.gap()).to.be.below(1);
  });

  it("resumes with the jump button, which then goes", async () => {
    const stage = await openStage(history(200));
    const reply = await stage.begin("Hello");
    await stage.scrollTo(3000);
    await click(await button(stage.element, "Jump to latest"));
    await reply.add(paragraphs(10));
    expect(stage.gap()).to.be.below(1);
    expect(parts(stage.element, "jump")).to.have.length(0);
  });

  it("resumes when the reader sends", async () => {
    const stage = await openStage(history(30));
    await stage.scrollTo(1000);
    void stage.conversation.send({ text: "One more" });
    await until(() => stage.find("One more"));
    await stage.rest();
    expect(stage.gap()).to.be.below(1);
  });

  it("keeps the view and the selection when the reader selects text that is still arriving", async () => {
    const stage = await openStage(history(10));
    const reply = await stage.begin("A first sentence.\n\nAnd");
    await selectStartOf(stage.find("A first")!);
    await stage.rest();
    const before = topOf(stage.find("A first")!);
    await reply.add(paragraphs(20));
    await reply.end();
    expect(getSelection()!.toString().trim()).to.equal("A first sentence.");
    expect(topOf(stage.find("A first")!)).to.equal(before);
  });

  it("goes to the very start with Home and the very end with End", async () => {
    const stage = await openStage(history(300));
    stage.scroller.focus();
    await sendKeys({ press: "Home" });
    await stage.rest();
    expect(textOf(stage.firstVisible())).to.equal("Question 0.");
    await sendKeys({ press: "End" });
    await stage.rest();
    expect(stage.gap()).to.be.below(1);
  });

  it("keeps the reader's place when the element is moved", async () => {
    const stage = await openStage(history(100));
    await stage.scrollTo(5000);
    const row = stage.firstVisible();
    const before = topOf(row);
    stage.element.parentElement!.append(stage.element);
    await stage.rest();
    expect(topOf(row)).to.be.closeTo(before, 1);
  });
});

describe("older pages", () => {
  it("loads 20 within 160 px of the top, one request at a time, and the first visible row stays", async () => {
    const stage = await openStage(history(45), { loaded: 20 });
    for (const page of [0, 1]) {
      await stage.scrollTo(400);
      await stage.scrollTo(200);
      expect(stage.reads).to.have.length(page);
      await stage.scrollTo(150);
      await stage.scrollTo(0);
      expect(stage.reads).to.have.length(page + 1);
      const row = stage.firstVisible();
      const before = topOf(row);
      const loaded = stage.conversation.$snapshot.get()!.conversationLog.length;
      stage.reads[page]!.answer();
      await until(() => stage.conversation.$snapshot.get()!.conversationLog.length > loaded);
      await stage.rest();
      expect(topOf(row)).to.be.closeTo(before, 1);
    }
    expect(stage.reads.map(({ limit }) => limit ?? 20)).to.deep.equal([20, 20]);
    expect(parts(stage.element, "older")).to.have.length(0);
  });

  it("leaves a button when a load fails, and does not ask again by itself", async () => {
    const stage = await openStage(history(30), { loaded: 20 });
    await stage.scrollTo(0);
    (await until(() => stage.reads[0])).fail();
    await until(() => textOf(stage.scroller).includes("could not be loaded"));
    await stage.scrollTo(10);
    await stage.scrollTo(0);
    expect(stage.reads).to.have.length(1);
    await click(await button(stage.element, "Load earlier messages"));
    (await until(() => stage.reads[1])).answer();
    await until(() => stage.find("Answer 9."));
  });

  it("loads by itself when the loaded turns do not fill the view", async () => {
    const stage = await openStage(history(30), { loaded: 1 });
    (await until(() => stage.reads[0])).answer();
    await until(() => stage.find("Answer 28."));
    await stage.rest();
    expect(stage.gap()).to.be.below(1);
  });
});
