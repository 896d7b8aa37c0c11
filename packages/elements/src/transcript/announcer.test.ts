import { expect } from "chai";
import { cleanUp, mountChat, type Chat } from "../test/chat.js";
import { all, parts, textOf, until } from "../test/dom.js";
import { serve } from "../test/server.js";

afterEach(cleanUp);

/** Which of two views of one conversation read out an answer. */
async function speakers(arrange: (first: Chat, second: Chat) => void): Promise<boolean[]> {
  const server = await serve();
  const chats = [await mountChat(server), await mountChat(server)] as const;
  arrange(...chats);
  await until(() => chats.every(({ element }) => element.conversation?.$snapshot.get()));
  await chats[1].element.submitText("Hi");
  (await server.engine.next()).say("Hello").finish();
  await until(() => parts(chats[1].element, "message-regenerate").length);
  const spoke = (): boolean[] =>
    chats.map(({ element }) => all(element, "[aria-live]").some((region) => region.textContent === "Hello"));
  await until(() => spoke().includes(true));
  await chats[1].element.submitText("More");
  await until(() => textOf(chats[1].element).includes("More"));
  return spoke();
}

describe("an answer in mirrored views", () => {
  it("is announced by one of them", async () => {
    expect(await speakers(() => {})).to.have.members([true, false]);
  });

  it("is announced by the one that shows", async () => {
    expect(await speakers(({ element }) => (element.style.display = "none"))).to.eql([false, true]);
  });

  it("is announced in a modal dialog, behind which nothing is heard", async () => {
    const dialog = document.body.appendChild(document.createElement("dialog"));
    const spoke = await speakers((_, { element }) => {
      dialog.append(element);
      dialog.showModal();
    }).finally(() => dialog.remove());
    expect(spoke[1]).to.equal(true);
  });
});
