// The conversation around the answers, which is the same for every protocol.
import { expect, it } from "vitest";
import { aiSdkBackend, taskBackend, type AiSdkOptions } from "../index.js";
import { said } from "../test/ai-sdk.js";
import { framed, readerOf, SSE, startRoute, until } from "../test/route.js";

/** Its route answers when the test says so. */
async function setUp(options: Partial<AiSdkOptions> = {}) {
  const route = await startRoute(() => {});
  async function answer(index: number, text: string) {
    await until(() => expect(route.responses[index]).toBeDefined());
    route.responses[index]!.writeHead(200, SSE).end(framed(...said("text", [text]), "[DONE]"));
  }
  const posted = (index: number) => route.bodies[index].messages.map(({ parts }) => parts[0].text);
  return { route, answer, posted, backend: aiSdkBackend({ url: route.url, ...options }) };
}

const textsOf = (reader) => reader.log().flatMap(({ messages }) => messages.map(({ text }) => text));

it("queues messages behind an answer, gives one back to the draft, and sends the rest in order", async () => {
  const { backend, answer, posted } = await setUp();
  const reader = readerOf(backend);
  for (const text of ["1", "2", "3"]) await reader.send({ text, messageId: text });
  expect(await reader.edit("2")).toBe(true);
  expect(reader.$draft.get()).toBe("2");

  await answer(0, "One");
  await answer(1, "Three");
  await until(() => expect(textsOf(reader)).toEqual(["1", "One", "3", "Three"]));
  expect(posted(1)).toEqual(["1", "One", "3"]);
});

it("pauses the queue at Stop, until it is resumed", async () => {
  const { backend } = await setUp();
  const reader = readerOf(backend);
  for (const text of ["1", "2"]) await reader.send({ text });
  await reader.cancel();
  expect(reader.$snapshot.get()).toMatchObject({ status: "ready", queuePaused: true, queue: [{}] });
  await reader.resumeQueue();
  expect(reader.log().map(({ status }) => status)).toEqual(["cancelled", "working"]);
});

it("answers a message's id once", async () => {
  const { backend } = await setUp();
  const message = { conversationId: "chat", messageId: "m", text: "Hi" };
  expect(await backend.send(message)).toEqual(await backend.send(message));
  expect(await backend.read(message)).toMatchObject({ conversationLog: [{}], queue: [] });
});

it("keeps the branch that an edit leaves, and posts only the one that is shown", async () => {
  const { backend, answer, posted } = await setUp();
  const reader = readerOf(backend);
  const [{ turnId }] = await Promise.all([reader.ask("Tea?"), answer(0, "Tea.")]);
  await Promise.all([reader.ask("Coffee?", { replacesTurnId: turnId }), answer(1, "Coffee.")]);
  expect(textsOf(reader)).toEqual(["Coffee?", "Coffee."]);
  expect(reader.last().siblingIds).toHaveLength(2);

  await reader.switchBranch(turnId);
  await Promise.all([reader.ask("Milk?"), answer(2, "Yes.")]);
  expect([posted(1), posted(2)]).toEqual([["Coffee?"], ["Tea?", "Tea.", "Milk?"]]);
});

it("goes on with an answer that nobody is watching, and keeps conversations apart", async () => {
  const { backend, answer } = await setUp();
  const first = readerOf(backend, { conversationId: "a" });
  await first.send({ text: "Hi" });
  first.release();
  await answer(0, "Hello");
  await until(async () => expect((await backend.read({ conversationId: "a" })).status).toBe("ready"));

  const [again, other] = ["a", "b"].map((conversationId) => readerOf(backend, { conversationId }));
  await Promise.all([again!.loaded(), other!.loaded()]);
  expect([textsOf(again), textsOf(other)]).toEqual([["Hi", "Hello"], []]);
});

it("shows and posts nothing of one actor's once the next has come", async () => {
  const { backend, route, answer, posted } = await setUp();
  const ada = readerOf(backend, { actorKey: "ada" });
  for (const text of ["Secret", "Queued"]) await ada.send({ text });
  await until(() => expect(route.responses).toHaveLength(1));

  const bob = readerOf(backend, { actorKey: "bob" });
  await Promise.all([bob.ask("Hi"), answer(1, "Hello")]);
  expect(ada.$snapshot.get()).toBeNull();
  expect(ada.$connection.get()).toMatchObject({ problem: { code: "actor_changed" } });
  await until(() => expect(route.responses[0]!.destroyed).toBe(true));

  expect(await ada.delete()).toBe(false);
  ada.release({ forget: true });
  expect(textsOf(bob)).toEqual(["Hi", "Hello"]);
  expect(posted(1)).toEqual(["Hi"]);
});

it("erases at a sign-out, and loads the stored messages again afterwards", async () => {
  const stored = [{ id: "1", role: "user", parts: [{ type: "text", text: "Stored" }] }];
  const { backend } = await setUp({ messages: () => stored });
  const reader = readerOf(backend, { actorKey: "ada" });
  await reader.send({ text: "Secret" });
  reader.release({ forget: true });
  expect(textsOf(reader)).toEqual([]);
  await until(async () => {
    const { conversationLog } = await backend.read({ conversationId: "default" });
    expect(conversationLog).toMatchObject([{ messages: [{ text: "Stored" }] }]);
  });
});

it("copies a task's data that is a proxy, as Vue's and Svelte's state is", async () => {
  const data = new Proxy({ rows: [1] }, {});
  const turn = await readerOf(taskBackend({ run: () => ({ text: "Done", data }) })).ask("Hi");
  data.rows.push(2);
  expect(turn).toMatchObject({ status: "complete", messages: [{}, { data: { rows: [1] } }] });
});
