import { thisPage } from "../../client/page.js";
import type { Backend } from "../../store/backend.js";
import { inPageBackend } from "../in-page/backend.js";
import type { Ending, Job } from "../in-page/responder.js";
import { capabilitiesOf, checkOptions, exchange, type RouteOptions } from "../route.js";
import { replayable, type Part, type UiMessage } from "./parts.js";
import { Reply } from "./reply.js";
import { pastTurnsOf } from "./restore.js";

export interface AiSdkOptions extends RouteOptions {
  /** Gives the UI messages that a conversation begins with. It is asked once for each. */
  messages?(context: { conversationId: string }): readonly object[] | Promise<readonly object[]>;
}

/** Talks to a route that was written for the AI SDK's `useChat`. */
export function aiSdkBackend(options: AiSdkOptions): Backend {
  checkOptions("aiSdkBackend", options);
  return inPageBackend<UiMessage[]>({
    capabilities: capabilitiesOf(options),
    restore: async (conversationId) => pastTurnsOf((await options.messages?.({ conversationId })) ?? []),
    respond(job) {
      const asked = job.regenerates?.filter(({ role }) => role !== "assistant") ?? [questionOf(job)];
      const reply: UiMessage = { id: thisPage().createId(), role: "assistant", parts: [] };
      return { kept: [...asked, reply], ended: converse(options, job, asked, reply) };
    },
  });
}

function questionOf({ input: { messageId, text, data }, files }: Job<UiMessage[]>): UiMessage {
  const parts: Part[] = files.map(({ fileName, mediaType, url }) => ({
    type: "file",
    filename: fileName,
    mediaType,
    url,
  }));
  if (text) parts.push({ type: "text", text });
  return { id: messageId, role: "user", metadata: data, parts };
}

async function converse(
  options: AiSdkOptions,
  job: Job<UiMessage[]>,
  asked: UiMessage[],
  message: UiMessage,
): Promise<Ending> {
  const messages = [...job.earlier.flat().flatMap(replayable), ...asked];
  let request = {
    messages,
    trigger: job.regenerates ? "regenerate-message" : "submit-message",
    messageId: job.regenerates?.find(({ role }) => role === "assistant")?.id,
  };
  for (;;) {
    const reply = new Reply(message, job.answer);
    const how = await exchange(options, job, { id: job.threadId, ...request }, reply);
    const ending = reply.end(how === "marked");
    const undecided = message.parts.filter(({ state }) => state === "approval-requested");
    if (ending !== "complete" || undecided.length === 0) return ending;
    await Promise.all(undecided.map((part) => decide(part, job)));
    request = { messages: [...messages, message], trigger: "submit-message", messageId: message.id };
  }
}

async function decide(part: Part, { answer }: Job<UiMessage[]>): Promise<void> {
  const decision = await answer.ask(part);
  Object.assign(part, { state: "approval-responded", approval: { ...part.approval, ...decision } });
}
