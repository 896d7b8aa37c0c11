import { expect } from "chai";
import { cleanUp, openChat } from "../test/chat.js";
import { button, part, parts, textOf, until } from "../test/dom.js";

afterEach(cleanUp);

async function start() {
  const chat = await openChat();
  await until(() => chat.element.conversation.$connection.get().state === "live");
  return {
    ...chat,
    application: await chat.server.runtime.open({ id: "default", context: { actor: "ada" } }),
  };
}

it("shows the application's turn as an update, which cannot be edited or regenerated", async () => {
  const { element, server, application, shows } = await start();
  await application.wake({ messageId: "shipped", text: "Order <b>17</b> has shipped." });
  (await server.engine.next()).say("It is on its way.").finish();
  await shows("Order <b>17</b> has shipped.", "It is on its way.");
  await part(element, "message-actions");
  expect(textOf(await part(element, "turn-origin"))).to.equal("Update");
  for (const name of ["message-user", "message-edit", "message-regenerate"])
    expect(parts(element, name)).to.eql([]);
});

it("shows the latest three notices as text until they are dismissed, and fires an event for every one", async () => {
  const { element, application } = await start();
  const heard = [];
  element.addEventListener("assistant-notice", ({ detail }) => heard.push(detail.kind));
  const shown = (...texts) =>
    until(
      () =>
        parts(element, "status-application")
          .map((one) => textOf(one.firstElementChild))
          .join() === texts.join(),
    );
  for (const kind of "abcd") await application.notify({ kind, text: `<i>${kind}</i>` });
  await application.notify({ kind: "unseen", data: { count: 2 } });
  await until(() => heard.join() === "a,b,c,d,unseen");
  await shown("<i>b</i>", "<i>c</i>", "<i>d</i>");
  (await button(element, "Dismiss")).click();
  await shown("<i>c</i>", "<i>d</i>");
});

it("shows an interim reply in its own turn, until the answer takes its place", async () => {
  const { element, server, application, send, shows } = await start();
  await server.seed([["Hi", "Hello"]]);
  await send("Where is it?");
  const run = await server.engine.next();
  await application.setInterimReply({ text: "Asking the *warehouse*" });
  await shows("Hi", "Hello", "Where is it?", "Asking the *warehouse*");
  expect(parts(element, "message-interim")).to.have.length(1);
  run.say("In Oslo.");
  await shows("Hi", "Hello", "Where is it?", "In Oslo.");
});
