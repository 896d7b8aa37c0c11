import { expect, it } from "vitest";
import { memoryStorage } from "../runtime.js";
import { bo, manualClock } from "../test/fixtures.js";
import { as, startSite, until } from "../test/site.js";

async function chats(runtimeOptions = {}) {
  const clock = manualClock();
  const site = await startSite({ runtimeOptions: { storage: memoryStorage({ clock }), ...runtimeOptions } });
  site.answerAtOnce();
  async function say(id, text, context?) {
    clock.advance(1000);
    const conversation = await site.open(id, context);
    return conversation.wait(await conversation.send({ messageId: crypto.randomUUID(), text }));
  }
  const rows = async (query = "") => (await site.ask(`GET /conversations${query}`)).body.conversations;
  const titles = async (query = "") => (await rows(query)).map(({ title }) => title);
  return { ...site, clock, say, rows, titles };
}

it("keeps its order when a conversation is renamed, and finds titles whatever their case and accents", async () => {
  const { say, ask, titles, clock } = await chats();
  await say("a", "First");
  await say("b", "Second");
  clock.advance(1000);
  await ask("PATCH /conversations/a", { title: " Crème brûlée " });
  expect(await titles()).toEqual(["Second", "Crème brûlée"]);
  expect(await titles("?search=BRULEE+cre")).toEqual(["Crème brûlée"]);
  expect((await ask("PATCH /conversations/a", { title: " " })).body.detail).toContain("must not be blank");
});

it("sets an archived conversation aside until it gets a message", async () => {
  const { say, ask, titles } = await chats();
  await say("a", "First");
  await ask("PATCH /conversations/a", { archived: true });
  expect([await titles(), await titles("?archived=true")]).toEqual([[], ["First"]]);
  await say("a", "More");
  expect([await titles(), await titles("?archived=true")]).toEqual([["First"], []]);
});

it("marks a conversation unread until its last turn is read", async () => {
  const { say, ask, rows } = await chats();
  const turns = [await say("a", "First"), await say("a", "Second")];
  const unread = [];
  for (const { turnId } of turns) {
    await ask("PATCH /conversations/a", { readTurnId: turnId });
    unread.push((await rows())[0].unread);
  }
  expect(unread).toEqual([true, false]);
});

it("takes the title from the host's hook, unless a person renames it first", async () => {
  const answers = [];
  const { say, ask, titles } = await chats({
    title: ({ text }) => new Promise((resolve) => answers.push(() => resolve(`On ${text}`))),
  });
  await say("a", "cats");
  await say("b", "dogs");
  await say("b", "more dogs");
  expect(await titles()).toEqual(["dogs", "cats"]);
  await ask("PATCH /conversations/a", { title: "Mine" });
  expect(answers).toHaveLength(2);
  for (const answer of answers) answer();
  await until(async () => expect(await titles()).toEqual(["On dogs", "Mine"]));
});

it("tells its followers of changes to what they may read, and of no others", async () => {
  const authorize = ({ conversationId, context }) => conversationId !== "hidden" || context.owner === true;
  const { say, openSocket, ask } = await chats({ authorize });
  await say("a", "First");
  const socket = await openSocket(as("ada"));
  socket.subscribe({ conversationId: undefined, cursor: "0.0" });
  await socket.confirmed();
  await say("a", "Another actor's", bo);
  await say("hidden", "Not for this context", { actor: "ada", owner: true });
  await ask("DELETE /conversations/a");
  socket.subscribe({ id: "last" });
  await until(() => expect(socket.frames.some(({ id }) => id === "last")).toBe(true));
  expect(socket.events().filter(({ type }) => type === "list")).toEqual([
    { type: "list", cursor: "0.1" },
    { type: "list", cursor: "0.2" },
  ]);
});
