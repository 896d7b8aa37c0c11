import { sendKeys } from "@web/test-runner-commands";
import { expect } from "chai";
import { cleanUp, openChat } from "../test/chat.js";
import { button, focused, parts, textOf, until } from "../test/dom.js";
import { isSend } from "../test/server.js";

afterEach(cleanUp);

async function working() {
  const chat = await openChat();
  await chat.send("One");
  const run = (await chat.server.engine.next()).say("First");
  await chat.shows("One", "First");
  chat.server.engine.onRun = (next) => next.say(`Re: ${next.prompt}`).finish();
  const queued = (...rows) =>
    until(() => parts(chat.element, "queued-message").map(textOf).join() === rows.join());
  return { ...chat, run, queued };
}

it("offers Steer and Queue for a draft while a turn works, and Enter queues", async () => {
  const { element, input, run, write, send, shows, queued } = await working();
  expect(parts(element, "steer")).to.eql([]);
  await send("Later");
  await write("Last");
  (await button(element, "Queue")).click();
  await queued("Later", "Last");
  await write("Now");
  (await button(element, "Steer")).click();
  await queued("Steering Now", "Later", "Last");
  expect([focused(), input.value]).to.eql([input, ""]);
  await write("Unsent");
  const queue = await button(element, "Queue");
  run.finish();
  await shows("One", "First", "Now", "Re: Now", "Later", "Re: Later", "Last", "Re: Last");
  expect(parts(element, "turn").map((turn) => parts(turn, "turn-origin").map(textOf).join())).to.eql([
    "",
    "Steered",
    "",
    "",
  ]);
  expect((await button(element, "Send")) === queue).to.equal(true);
  expect([parts(element, "steer").length, input.value]).to.eql([0, "Unsent"]);
});

it("steers with Alt+Enter, and finds no fault with a message that the next one's turn answers", async () => {
  const { element, run, write, shows, queued } = await working();
  for (const text of ["Red", "Blue"]) {
    await write(text);
    for (const keys of [{ down: "Alt" }, { press: "Enter" }, { up: "Alt" }]) await sendKeys(keys);
  }
  await queued("Steering Red", "Steering Blue");
  run.finish();
  await shows("One", "First", "Red", "Blue", "Re: Blue");
  expect(parts(element, "ending")).to.eql([]);
});

it("shows an ordinary message, and no error, when the answer ends just before Steer arrives", async () => {
  const { element, server, run, write, shows } = await working();
  server.intercept = async (request, pass) => {
    if (!isSend(request)) return pass();
    run.finish();
    await until(() => element.conversation.$snapshot.get().status === "ready");
    return pass();
  };
  await write("Now");
  (await button(element, "Steer")).click();
  await shows("One", "First", "Now", "Re: Now");
  expect([...parts(element, "turn-origin"), ...parts(element, "status")]).to.eql([]);
});
