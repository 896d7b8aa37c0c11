import { sendKeys } from "@web/test-runner-commands";
import { expect } from "chai";
import { cleanUp } from "../test/chat.js";
import { all, button, focused, part, parts, textOf, until } from "../test/dom.js";
import { QUESTIONS } from "../tools/test/shop-tools.js";
import { openShop } from "../tools/test/shop.js";

afterEach(cleanUp);

async function press(...keys: string[]): Promise<void> {
  for (const key of keys) await sendKeys({ press: key });
}

const faultsIn = (form: Element): string[] => all(form, ".invalid").map(textOf);

describe("ask_user", () => {
  it("is answered by keyboard, and gives the model typed answers without those left open", async () => {
    const { element, input, call, told } = await openShop();
    await call("ask_user", { questions: QUESTIONS });
    (await part(element, "question-input")).focus();
    expect(textOf(await part(element, "waiting"))).to.equal("Waiting for your answers");
    await sendKeys({ type: " Oslo" });
    await press("Enter", "0", "Enter", "Enter", "ArrowDown", "Enter");
    // A seat is chosen, and taken back.
    await press("Space");
    (focused() as HTMLElement).click();
    await press("Enter", "Space", "Tab", "Tab", "Space", "Enter");
    expect(await told()).to.eql({
      answers: { city: "Oslo", people: 0, back: false, extras: ["Bicycle", "Skis"] },
    });
    const card = await part(element, "tool-complete");
    expect(all(card, ".value").map(textOf)).to.eql(["Oslo", "0", "No", "Bicycle", "Skis"]);
    await until(() => focused() === input);
    expect(parts(element, "questions")).to.have.length(0);
  });

  it("points at what is missing or half typed, and sends nothing", async () => {
    const { element, server, call } = await openShop();
    await call("ask_user", { questions: QUESTIONS });
    const form = await part(element, "questions");
    const [city, people, day] = parts(form, "question-input");
    people!.focus();
    await press("-");
    day!.focus();
    await press("1");
    (await button(form, "Submit answers")).click();
    await until(() => focused() === city);
    const required = "Answer this question.";
    expect(faultsIn(form)).to.eql([
      required,
      "Enter a number.",
      "Enter a whole date.",
      required,
      "",
      required,
    ]);
    expect((await server.read()).status).to.equal("waiting");
  });

  it("keeps its buttons in view under a long form, and the focused question clear of them", async () => {
    const { element, call } = await openShop();
    element.style.cssText = "width: 320px; height: 480px";
    await call("ask_user", { questions: QUESTIONS });
    const [submit, prompts] = [await part(element, "questions-submit"), await part(element, "prompts")];
    (await part(element, "question-input")).focus();
    for (let left = QUESTIONS.length - 1; left > 0; left--) {
      const { top, bottom } = submit.getBoundingClientRect();
      expect(bottom).to.be.at.most(prompts.getBoundingClientRect().bottom);
      await press("Enter");
      expect(focused()!.getBoundingClientRect().bottom).to.be.at.most(top);
    }
  });

  it("keeps the answers when they could not be sent", async () => {
    const { element, server, call, told } = await openShop({ questions: true });
    await call("ask_user", { questions: [QUESTIONS[0]!] });
    (await part(element, "question-input")).focus();
    server.intercept = () => Response.error();
    await press("O", "Enter");
    await part(element, "status-problem");
    server.intercept = undefined;
    await press("k", "Enter");
    expect(await told()).to.eql({ answers: { city: "Ok" } });
  });

  it("can be skipped, and says that it holds a message back", async () => {
    const { element, call, send, told } = await openShop();
    await call("ask_user", { questions: QUESTIONS });
    const form = await part(element, "questions");
    await send("Never mind");
    await until(() => textOf(form).includes("Your message waits"));
    (await button(form, "Skip")).click();
    expect(await told()).to.eql({ skipped: true });
    expect(textOf(await part(element, "tool-complete"))).to.equal("Questions Skipped");
  });

  it("shows two calls one after the other, each with an empty form", async () => {
    const { element, server, ask } = await openShop();
    const asking = (label: string) => ({ questions: [{ id: "a", label }] });
    (await ask()).call("ask_user", asking("First?")).call("ask_user", asking("Second?")).finish();
    await part(element, "waiting");
    for (const label of ["First?", "Second?"]) {
      await until(() => parts(element, "question").map(textOf).join().includes(label));
      (await part(element, "question-input")).focus();
      await press(label[0]!, "Enter");
    }
    const { results } = await server.engine.next();
    expect(results.map(({ result }) => result)).to.eql([{ answers: { a: "F" } }, { answers: { a: "S" } }]);
  });
});

it("shows questions in prose only while `questions` is on", async () => {
  const { element, ask, write } = await openShop({ questions: true });
  (await ask()).say("[1] Which city?\n[2] Which day?").finish();
  await part(element, "questions");
  await write("Hi");
  expect(element.conversation!.$canSend.get()).to.equal(false);
  element.questions = false;
  await until(() => element.conversation!.$canSend.get() && parts(element, "questions").length === 0);
});
