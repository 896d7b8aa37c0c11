import { emulateMedia, sendKeys } from "@web/test-runner-commands";
import { expect } from "chai";
import { html } from "lit";
import { cleanUp, mountChat } from "../test/chat.js";
import { all, button, focused, mount, part, parts, textOf, until } from "../test/dom.js";
import { problemResponse, serve, type ServeOptions } from "../test/server.js";
import { reportGoal, spend } from "./test/model.js";

afterEach(cleanUp);

async function start(options?: ServeOptions) {
  const chat = await mountChat(await serve(options));
  const { element, server } = chat;
  const opener = await part(element, "goal-button");
  const open = () => (opener.click(), part(element, "goal-panel"));
  const says = (words) => until(() => textOf(opener).startsWith(words), words);
  const offers = () => parts(element, "goal-action").map(textOf);
  async function press(name) {
    if (parts(element, "goal-panel").length === 0) await open();
    (await button(element, name)).click();
    await until(() => parts(element, "goal-panel").length === 0);
  }
  async function set(objective, budget = "") {
    await open();
    await sendKeys({ type: objective });
    await sendKeys({ press: "Tab" });
    if (budget) await sendKeys({ type: budget });
    await press("Start");
    await says("Goal active");
    return server.engine.next();
  }
  return { ...chat, opener, open, says, offers, press, set };
}

it("sets a goal, shows its turns and its end, and asks the server for nothing else", async () => {
  const { element, server, opener, open, says, offers, set } = await start();
  const [requests, changes] = [[], []];
  server.intercept = (request, pass) => (
    request.url.endsWith("/goal") && requests.push(request.method),
    pass()
  );
  element.addEventListener("assistant-goal-change", ({ detail }) => changes.push(detail));
  opener.focus();
  (await set("Plan <b>a trip</b>")).say("Trains are booked.").finish();
  expect(focused()).to.equal(opener);
  reportGoal(await server.engine.next(), "complete", "All <i>booked</i>.");
  (await server.engine.next()).say("Done.").finish();
  await says("Goal complete");
  await until(() => textOf(element).includes("Done."));
  expect(parts(element, "turn-origin").map(textOf)).to.eql(["Towards the goal", "Towards the goal"]);
  expect(parts(element, "message-user")).to.eql([]);
  expect(textOf(await open()))
    .to.contain("All <i>booked</i>. Plan <b>a trip</b>")
    .and.contain("2 of 25");
  expect(offers()).to.eql(["Start"]);
  expect(requests).to.eql(["POST"]);
  expect(changes).to.eql([{ conversationId: "default", action: "set" }]);
});

it("pauses, resumes and cancels, with a light and a clock that follow", async () => {
  const { element, server, open, says, offers, press, set } = await start();
  const run = await set("Tidy up");
  const [light, clock] = [await part(element, "goal-light"), await part(element, "goal-clock")];
  expect(light.getAnimations()).to.have.length(1);
  const first = textOf(clock);
  await until(() => textOf(clock) !== first);
  await emulateMedia({ reducedMotion: "reduce" });
  expect(light.getAnimations()).to.have.length(0);
  await emulateMedia({ reducedMotion: "no-preference" });
  await open();
  expect(offers()).to.eql(["Cancel goal", "Pause"]);
  await press("Pause");
  await says("Goal paused");
  expect(getComputedStyle(light).color).to.equal("rgb(178, 106, 0)");
  expect(light.getAnimations()).to.have.length(0);
  const seconds = Math.floor((await server.read()).goal.activeMs / 1000);
  expect(textOf(clock)).to.equal(`0:${String(seconds).padStart(2, "0")}`);
  run.say("Half done.").finish();
  await press("Resume");
  await says("Goal active");
  await server.engine.next();

  element.style.width = "340px";
  expect([clock.checkVisibility(), light.checkVisibility()]).to.eql([false, true]);
  await press("Cancel goal");
  await until(() => textOf(element).includes("Stopped") && !textOf(element).includes("Goal active"));
  expect((await server.read()).goal).to.equal(null);
});

for (const [status, reason, end] of [
  ["Goal blocked", "I need the address.", (run) => reportGoal(run, "blocked", "I need the address.")],
  [
    "Usage limit reached",
    "No credit.",
    (run) => run.finish({ code: "provider_quota", detail: "No credit." }),
  ],
  ["Goal paused", "work was stopped", (_run, element) => element.conversation.cancel()],
]) {
  it(`gives the reason for "${status}", and offers to resume or cancel`, async () => {
    const { element, open, says, offers, set } = await start();
    end(await set("Post it"), element);
    await says(status);
    expect(textOf(await open())).to.contain(reason);
    expect(offers()).to.eql(["Cancel goal", "Resume"]);
  });
}

it("names the card of the model's report after what it reports", async () => {
  const { element, set } = await start();
  reportGoal(await set("Post it"), "blocked", "I need the address.");
  expect(textOf(await part(element, "tool-complete"))).to.equal("Goal blocked");
});

it("shows its words whole or not at all, and leaves the model's name its room", async () => {
  const models = [{ provider: "test", model: "long", label: "A long model name" }];
  const { element, opener, set } = await start({ runtime: { models } });
  await set("Tidy up");
  const [words, name] = [all(opener, ".status")[0], all(await part(element, "models-button"), ".name")[0]];
  await until(() => textOf(name) === models[0].label);
  const isCut = (text) => text.scrollWidth > text.clientWidth;
  const isShown = () => words.getBoundingClientRect().top < opener.getBoundingClientRect().bottom;
  element.style.width = "460px";
  expect([isShown(), isCut(words)]).to.eql([true, false]);
  element.style.width = "300px";
  expect([isShown(), isCut(name)]).to.eql([false, false]);
});

it("raises a budget that is used up, to more than is used", async () => {
  const { server, open, says, offers, press, set } = await start();
  spend(await set("Read it all", "100"), 150);
  await says("Budget used up");
  const panel = await open();
  expect(textOf(panel)).to.contain("150 of 100");
  expect(offers()).to.eql(["Cancel goal", "Raise and resume"]);
  const [budget] = all<HTMLInputElement>(panel, "input");
  budget.focus();
  await sendKeys({ type: "150" });
  expect(budget.validity.rangeUnderflow).to.equal(true);
  await sendKeys({ type: "0" });
  await press("Raise and resume");
  await says("Goal active");
  expect((await server.read()).goal.tokenBudget).to.equal(1500);
});

it("allows more turns once they are used up", async () => {
  const { server, says, press, set } = await start({ runtime: { limits: { goalTurns: 1 } } });
  (await set("Go on")).say("One").finish();
  await says("Budget used up");
  await press("Allow more turns");
  expect((await server.read()).goal).to.include({ status: "active", maxTurns: 2 });
});

it("keeps what was typed through a refusal, a closing and a text that is too long, but not for another conversation", async () => {
  const { element, server, open } = await start();
  const panel = await open();
  const field = () => all<HTMLTextAreaElement>(panel, "textarea")[0];
  const keys = [];
  element.addEventListener("keydown", ({ key }) => keys.push(key));
  server.intercept = () => problemResponse(403, "forbidden", "Staff only.");
  await sendKeys({ type: "Tidy" });
  for (const keys of [{ down: "Control" }, { press: "Enter" }, { up: "Control" }]) await sendKeys(keys);
  await until(() => textOf(panel).includes("Staff only."));
  server.intercept = undefined;
  await sendKeys({ press: "Escape" });
  await until(() => !panel.checkVisibility());
  expect(keys).to.eql([]);
  await open();
  document.execCommand("insertText", false, "x".repeat(4000));
  await until(() => textOf(panel).includes("4,000 characters"));
  (await button(element, "Start")).click();
  expect(field().value).to.have.length(4004);
  expect((await server.read()).goal).to.equal(null);

  element.conversationId = "other";
  await until(() => element.conversation.$snapshot.get()?.id === "other" && !panel.checkVisibility());
  (await part(element, "goal-button")).click();
  expect(all(await part(element, "goal-panel"), "textarea")[0].value).to.equal("");
});

it("works outside the conversation, and takes no room where goals are off", async () => {
  const { element } = await start();
  element.id = "with-goal";
  await part(mount(html`<assistant-goal for="with-goal"></assistant-goal>`), "goal-button");
  const off = await mountChat(await serve({ runtime: { goals: false } }));
  await off.write("Hi");
  expect(all(off.element, "assistant-goal")[0].offsetWidth).to.equal(0);
});
