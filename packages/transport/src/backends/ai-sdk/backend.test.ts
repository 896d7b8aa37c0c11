import {
  AbstractChat,
  createUIMessageStream,
  DefaultChatTransport,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  pipeUIMessageStreamToResponse,
} from "ai";
import { describe, expect, it } from "vitest";
import { retainAttachments } from "../../index.js";
import { aiSdkBackend, type AiSdkOptions } from "../index.js";
import { called, chatRoute, everything, finish, PIXEL, said, saying } from "../test/ai-sdk.js";
import { callsOf, framed, linesOf, readerOf, SSE, startRoute, until } from "../test/route.js";

async function setUp(steps: Parameters<typeof chatRoute>[0], options: Partial<AiSdkOptions> = {}) {
  const chat = chatRoute(steps);
  const route = await startRoute(chat.answer);
  const backend = aiSdkBackend({ url: route.url, ...options });
  return { ...chat, route, backend, reader: readerOf(backend, { conversationId: "chat" }) };
}

/** The class that `useChat` wraps. */
function theirChat(api: string) {
  const state = {
    status: "ready",
    error: undefined,
    messages: [],
    pushMessage: (message) => void state.messages.push(structuredClone(message)),
    popMessage: () => void state.messages.pop(),
    replaceMessage: (index, message) => void (state.messages[index] = structuredClone(message)),
    snapshot: (value) => structuredClone(value),
  };
  return new (class extends AbstractChat<never> {})({
    id: "chat",
    state: state as never,
    transport: new DefaultChatTransport({ api }),
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
}

/** Without the ids that each side makes up. */
const comparable = (bodies) =>
  JSON.parse(JSON.stringify(bodies), (key, value) => {
    if (value?.role === "user") return { ...value, id: "user" };
    return key === "approval" ? { ...value, id: "approval" } : value;
  });

/** A model that says `parts`, and then waits. */
const stalling = (parts: object[]) =>
  new ReadableStream({ start: (stream) => parts.forEach((part) => stream.enqueue(part)) });

const refunding = [[...called("refund", { euros: 5 }), finish("tool-calls")], saying("Done.")];

describe("in front of a streamText route", () => {
  it("shows reasoning, tool calls, text, sources, files and metadata", async () => {
    const { reader, backend } = await setUp(everything);
    const turn = await reader.ask("Weather?");

    expect(turn.status).toBe("complete");
    expect(turn.messages).toMatchObject([
      { role: "user", text: "Weather?" },
      { role: "thinking", text: "Look it up." },
      { call: { name: "weather", status: "complete", arguments: { city: "Oslo" }, result: { degrees: 4 } } },
      {
        role: "assistant",
        text: "It is **4°** in Oslo 🌧.",
        sources: [{ url: "https://example.com/oslo", title: "Oslo today" }, { title: "Almanac" }],
        data: { model: "scripted" },
      },
      { role: "assistant", attachments: [{ fileName: "file.png", mediaType: "image/png", size: 70 }] },
    ]);
    const { attachmentId } = turn.messages.at(-1)!.attachments![0]!;
    const file = await backend.download!({ conversationId: "chat", attachmentId });
    expect(Buffer.from(await file.arrayBuffer()).toString("base64")).toBe(PIXEL);
  });

  it("posts what useChat posts, through a follow-up, a regeneration and an approval", async () => {
    const steps = [...everything, saying("One."), saying("Two."), ...refunding];
    const [ours, theirs] = [await setUp(steps), await setUp(steps)];

    await ours.reader.ask("Weather?");
    await ours.reader.regenerate((await ours.reader.ask("Again?")).turnId);
    await ours.reader.settled();
    await ours.reader.send({ text: "Refund me." });
    await until(() => expect(ours.reader.last().status).toBe("waiting"));
    const { callId } = callsOf(ours.reader.last())[0]!;
    await ours.backend.decide!({ conversationId: "chat", callId, decision: "approve" });
    await ours.reader.settled();

    const chat = theirChat(theirs.route.url);
    await chat.sendMessage({ text: "Weather?" });
    await chat.sendMessage({ text: "Again?" });
    await chat.regenerate({ messageId: chat.lastMessage.id });
    await chat.sendMessage({ text: "Refund me." });
    await chat.addToolApprovalResponse({ id: chat.lastMessage.parts.at(-1).approval.id, approved: true });
    await until(() => expect(theirs.prompts()).toHaveLength(steps.length));

    expect(comparable(ours.route.bodies)).toEqual(comparable(theirs.route.bodies));
    expect(JSON.stringify(ours.prompts().at(-1))).toContain('"signature":"signed"');
    expect(linesOf(ours.reader.last())).toEqual(["tool: refund complete", "assistant: Done."]);
    expect(ours.refunds).toEqual([5]);
  });

  it("does not run a call that is denied, and tells the model why", async () => {
    const { reader, backend, refunds, prompts } = await setUp(refunding);
    await reader.send({ text: "Refund me." });
    await until(() => expect(reader.$snapshot.get()?.status).toBe("waiting"));
    const [call] = callsOf(reader.last());
    expect(call).toMatchObject({ status: "waiting", waitingFor: "approval", arguments: { euros: 5 } });

    const decision = { conversationId: "chat", callId: call!.callId, reason: "Too much." };
    await backend.decide!({ ...decision, decision: "deny" });
    await expect(backend.decide!({ ...decision, decision: "approve" })).rejects.toThrow("call_settled");
    expect(callsOf(await reader.settled())).toMatchObject([
      { status: "denied", error: { detail: "Too much." } },
    ]);
    expect(refunds).toEqual([]);
    expect(JSON.stringify(prompts()[1])).toContain("Too much.");
  });

  it("keeps apart calls that share an id, and shows why one failed", async () => {
    const asking = (input) => [...called("weather", input), finish("tool-calls")];
    const { reader } = await setUp([
      ...[{ city: "Atlantis" }, { town: 1 }, { city: "Oslo" }].map(asking),
      saying("4°."),
    ]);
    expect(callsOf(await reader.ask("Weather?"))).toMatchObject([
      { status: "failed", error: { detail: "No such city." } },
      { status: "failed", arguments: { town: 1 } },
      { status: "complete" },
    ]);
  });

  it("goes on after a call that got no result: one for the page, and one stopped at its approval", async () => {
    const { reader, refunds } = await setUp([
      [...called("locate", {}, "here"), finish("tool-calls")],
      ...refunding,
    ]);
    expect(linesOf(await reader.ask("Where am I?"))).toEqual(["tool: locate cancelled"]);
    await reader.send({ text: "Refund me." });
    await until(() => expect(reader.last().status).toBe("waiting"));
    await reader.cancel();
    expect(linesOf(reader.last())).toEqual(["tool: refund cancelled"]);

    expect(linesOf(await reader.ask("Never mind."))).toEqual(["assistant: Done."]);
    expect(refunds).toEqual([]);
  });

  it("closes the request at Stop, and sends the partial text with the next message", async () => {
    const { reader, route, prompts } = await setUp([
      stalling(said("text", ["Half"]).slice(0, 2)),
      saying("Yes."),
    ]);
    await reader.send({ text: "Hi" });
    await reader.shows("Half");
    await reader.cancel();

    expect(reader.last()).toMatchObject({
      status: "cancelled",
      messages: [{}, { text: "Half", status: "incomplete" }],
    });
    await until(() => expect(route.responses[0]!.destroyed).toBe(true));
    await reader.ask("Go on");
    expect(prompts()[1]![1]).toMatchObject({ role: "assistant", content: [{ text: "Half" }] });
  });

  it("leaves unfinished reasoning and half a call out of the next request", async () => {
    const halves = [...said("reasoning", ["Hm"]).slice(0, 2), ...called("weather", {}).slice(0, 2)];
    const { reader, route } = await setUp([halves, saying("Yes.")]);
    expect(linesOf(await reader.ask("Hi"))).toEqual(["thinking: Hm", "tool: weather cancelled"]);
    expect((await reader.ask("Again")).status).toBe("complete");
    expect(route.bodies[1].messages.map(({ role }) => role)).toEqual(["user", "user"]);
  });

  it.each([
    [
      "an error",
      [{ type: "error", error: new Error("Overloaded.") }],
      { code: "backend_error", detail: "Overloaded." },
    ],
    ["its length limit", [finish("length")], { code: "output_limit" }],
    ["a content filter", [finish("content-filter")], { code: "refused" }],
    ["silence", [], { code: "stream_truncated" }],
  ])("fails the turn, and keeps its text, when the model ends with %s", async (_, ending, error) => {
    const { reader } = await setUp([[...said("text", ["Half"]).slice(0, 2), ...ending]]);
    expect(await reader.ask("Hi")).toMatchObject({
      status: "failed",
      error,
      messages: [{}, { text: "Half" }],
    });
  });

  it("sends an attached file to the model, and refuses one that the rules do not allow", async () => {
    const { reader, backend, prompts } = await setUp([saying("A pixel.")], {
      attachments: { accept: ["image/*"], maxBytes: 1000 },
    });
    await reader.loaded();
    const files = retainAttachments(reader);
    files.add([new File([Buffer.from(PIXEL, "base64")], "dot.png", { type: "image/png" })]);
    await until(() => expect(reader.$draftAttachments.get()).toHaveLength(1));
    await reader.sendDraft();
    await reader.settled();
    expect(prompts()[0]![0]!.content).toMatchObject([
      { filename: "dot.png", mediaType: "image/png", data: PIXEL },
    ]);

    files.release();
    const file = new File(["a,b"], "table.csv", { type: "text/csv" });
    await expect(backend.upload!({ conversationId: "chat", file })).rejects.toThrow("file_unsupported");
  });

  it("begins with the messages that the application has stored", async () => {
    const first = await setUp([...everything, saying("More.")]);
    await first.reader.ask("Weather?");
    await first.reader.ask("More?");
    const stored = first.route.bodies[1].messages.slice(0, 2);

    const { reader, route } = await setUp([saying("More.")], { messages: async () => stored });
    await reader.loaded();
    expect(linesOf(reader.last())).toEqual(linesOf(first.reader.log()[0]!));
    await reader.ask("More?");
    expect(route.bodies[0].messages.slice(0, 2)).toEqual(stored);
  });

  it("takes stored messages that are a proxy, as Vue's and Svelte's state is", async () => {
    const stored = new Proxy([{ id: "1", role: "user", parts: [{ type: "text", text: "Earlier" }] }], {});
    const { reader } = await setUp([], { messages: () => stored });
    await until(() => expect(reader.$connection.get()).toEqual({ state: "live" }));
    expect(reader.last().messages).toMatchObject([{ text: "Earlier" }]);
  });

  it("says why stored messages could not be loaded, and asks again at a reconnect", async () => {
    const lists = [[{ role: "user", content: "An older format" }], []];
    const { reader } = await setUp([], { messages: () => lists.shift()! });
    await until(() =>
      expect(reader.$connection.get()).toMatchObject({ problem: { code: "history_failed" } }),
    );
    reader.reconnect();
    await reader.loaded();
  });
});

describe("in front of a route that writes its own chunks", () => {
  it("makes notices of data parts, replaces one by its id, and leaves transient ones to onEvent", async () => {
    const route = await startRoute((_, response) => {
      const stream = createUIMessageStream({
        execute({ writer }) {
          writer.write({ type: "data-progress", id: "p", data: 1 });
          writer.write({ type: "data-toast", data: "Hello", transient: true });
          writer.write({ type: "data-progress", id: "p", data: 2 });
          writer.write({ type: "file", url: "https://example.com/a.png", mediaType: "image/png" });
        },
      });
      pipeUIMessageStreamToResponse({ response, stream });
    });
    const heard = [];
    const turn = await readerOf(
      aiSdkBackend({ url: route.url, onEvent: ({ type }) => heard.push(type) }),
    ).ask("Hi");

    expect(turn.status).toBe("complete");
    expect(turn.messages.slice(1)).toMatchObject([
      { role: "notice", kind: "data-progress", data: { value: 2 } },
      { role: "assistant", sources: [{ url: "https://example.com/a.png" }] },
    ]);
    expect(heard).toContain("data-toast");
  });

  it.each([
    ["a delta for no text", { type: "text-delta", id: "other", delta: "x" }],
    ["a delta that is no string", { type: "text-delta", id: "0", delta: 7 }],
    ["a result for no call", { type: "tool-output-available", toolCallId: "none", output: 1 }],
  ])("fails the turn at %s, and keeps its text", async (_, chunk) => {
    const body = framed(...said("text", ["Half"]).slice(0, 2), chunk, { type: "finish" }, "[DONE]");
    const route = await startRoute((_, response) => response.writeHead(200, SSE).end(body));
    expect(await readerOf(aiSdkBackend({ url: route.url })).ask("Hi")).toMatchObject({
      status: "failed",
      error: { code: "stream_malformed" },
      messages: [{}, { text: "Half" }],
    });
  });
});
