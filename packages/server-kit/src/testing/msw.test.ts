import { setupServer } from "msw/node";
import { expect, it, onTestFinished, vi } from "vitest";
import { retainConversation } from "../../../transport/src/index.js";
import { createAssistantHandler, createConversationRuntime, memoryStorage, type Engine } from "../runtime.js";
import { assistantHandlers } from "./msw.js";

const echo: Engine = {
  async *run({ history, context }) {
    yield { type: "text", role: "assistant", text: `${context.actor}: ${history.at(-1)?.messages[0]?.text}` };
    yield { type: "finish" };
  },
};

it("holds a conversation in Node, as the actor whose token is given", async () => {
  const endpoint = "http://localhost/assistant";
  const runtime = createConversationRuntime({ storage: memoryStorage(), engines: { echo } });
  const handler = createAssistantHandler({
    runtime,
    authenticate: ({ headers }) => (headers.get("authorization") === "Bearer abc" ? { actor: "ada" } : null),
  });
  const server = setupServer(...assistantHandlers(handler, { endpoint }));
  server.listen({ onUnhandledRequest: "error" });
  const conversation = retainConversation({ endpoint, getToken: () => "abc" });
  onTestFinished(async () => {
    conversation.release();
    handler.close();
    await runtime.close();
    server.close();
  });

  await vi.waitUntil(() => conversation.$snapshot.get(), 15_000);
  await conversation.send({ text: "Hi" });
  const answer = (): string | undefined =>
    conversation.$snapshot.get()?.conversationLog[0]?.messages[1]?.text;
  await expect.poll(answer, { timeout: 15_000 }).toBe("ada: Hi");
});

it("asks for a whole URL where there is no page", () => {
  const runtime = createConversationRuntime({ storage: memoryStorage(), engines: { echo } });
  const handler = createAssistantHandler({ runtime, authenticate: () => null });
  expect(() => assistantHandlers(handler)).toThrow("http://localhost/assistant");
});
