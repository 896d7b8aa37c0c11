import { expect, it, vi } from "vitest";
import { taskBackend, type Task } from "./index.js";
import { readerOf, until } from "./test/route.js";

it("answers once for each message, and gives the task a copy of the history with its data", async () => {
  const seen: Task["messages"][] = [];
  const sources = [{ url: "https://example.com", title: "Schema" }];
  const reader = readerOf(
    taskBackend({
      async run({ text, messages }) {
        seen.push(structuredClone(messages));
        messages[0]!.text = "Changed";
        return { text: `About ${text}`, data: { sql: "select 1" }, sources };
      },
    }),
    { data: { table: "orders" } },
  );
  expect((await reader.ask("one")).messages[1]).toMatchObject({
    text: "About one",
    data: { sql: "select 1" },
    sources,
  });
  await reader.ask("two");

  expect(seen).toHaveLength(2);
  expect(seen[1]).toEqual([
    { role: "user", text: "one", data: { table: "orders" } },
    { role: "assistant", text: "About one", data: { sql: "select 1" } },
    { role: "user", text: "two", data: { table: "orders" } },
  ]);
});

it("lets no draft be sent while it works, since it has no queue", async () => {
  let finish: ((answer: string) => void) | undefined;
  const reader = readerOf(taskBackend({ run: () => new Promise<string>((resolve) => (finish = resolve)) }));
  await reader.send({ text: "one" });
  await until(() => expect([reader.$snapshot.get()?.status, typeof finish]).toEqual(["working", "function"]));
  reader.$draft.set("two");
  expect([reader.$canSend.get(), await reader.sendDraft(), reader.$draft.get()]).toEqual([
    false,
    null,
    "two",
  ]);
  finish?.("Done");
  await until(() => expect(reader.$canSend.get()).toBe(true));
});

it.each([
  ["a string", () => "Grüße"],
  [
    "a generator",
    async function* () {
      yield* ["Grü", "ße"];
    },
  ],
  ["a response's body", () => new Response("Grüße").body!],
  [
    "bytes that split a character",
    () => ReadableStream.from([...Buffer.from("Grüße")].map((byte) => Uint8Array.of(byte))),
  ],
])("takes %s", async (_, run) => {
  const turn = await readerOf(taskBackend({ run })).ask("Hi");
  expect(turn).toMatchObject({ status: "complete", messages: [{}, { text: "Grüße" }] });
  expect(turn.messages[1]!.status).toBeUndefined();
});

it.each([undefined, null, 7, { answer: "Hi" }, { text: "Hi", sources: "none" }, new Response("Hi")])(
  "says what run must give when it gives %o",
  async (result) => {
    const turn = await readerOf(taskBackend({ run: () => result as never })).ask("Hi");
    expect(turn).toMatchObject({ status: "failed", error: { code: "invalid_result" } });
  },
);

it("fails the turn with the task's own words, keeps its text, and does not try again", async () => {
  const run = vi.fn(async function* () {
    yield "Half";
    throw new Error("The database is away.");
  });
  expect(await readerOf(taskBackend({ run })).ask("Hi")).toMatchObject({
    status: "failed",
    error: { code: "backend_error", detail: "The database is away." },
    messages: [{ text: "Hi" }, { text: "Half", status: "incomplete" }],
  });
  expect(run).toHaveBeenCalledOnce();
});

it("cancels the stream at Stop, and takes no second message until then", async () => {
  const cancel = vi.fn();
  const run = () => new ReadableStream({ start: (stream) => stream.enqueue("Half"), cancel });
  const reader = readerOf(taskBackend({ run }));
  await reader.send({ text: "Hi" });
  await reader.shows("Half");
  expect(await reader.send({ text: "More" })).toMatchObject({
    state: "failed",
    problem: { code: "conversation_busy" },
  });

  await reader.cancel();
  expect(reader.last()).toMatchObject({ status: "cancelled", messages: [{}, { text: "Half" }] });
  await until(() => expect(cancel).toHaveBeenCalled());
});

it("drops an answer that comes after the history was cleared, and keeps the draft", async () => {
  const tasks: (Task & { finish(text: string): void })[] = [];
  const run = (task: Task) => new Promise<string>((finish) => tasks.push({ ...task, finish }));
  const reader = readerOf(taskBackend({ run }));
  await reader.send({ text: "Old" });
  reader.$draft.set("Unsent");
  await reader.delete();
  await reader.send({ text: "New" });
  tasks[0]!.finish("Late");
  tasks[1]!.finish("Fresh");
  await reader.settled();

  expect(tasks[0]!.signal.aborted).toBe(true);
  expect(tasks[1]!.messages).toEqual([{ role: "user", text: "New" }]);
  expect(reader.log().flatMap(({ messages }) => messages.map(({ text }) => text))).toEqual(["New", "Fresh"]);
  expect(reader.$draft.get()).toBe("Unsent");
});

it("names what is wrong with its options", () => {
  expect(() => taskBackend((() => "Hi") as never)).toThrow("taskBackend needs { run }");
});
