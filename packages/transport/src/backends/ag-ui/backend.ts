import { thisPage } from "../../client/page.js";
import type { Json, JsonObject } from "../../protocol/json.js";
import type { Backend } from "../../store/backend.js";
import type { Answer } from "../in-page/answer.js";
import { inPageBackend } from "../in-page/backend.js";
import { base64Of } from "../in-page/files.js";
import type { Ending, InlineFile, Job } from "../in-page/responder.js";
import { failure, shortened } from "../problems.js";
import { capabilitiesOf, checkOptions, exchange, tell, type RouteOptions } from "../route.js";
import { PROTOCOL_VERSION, type Interrupt, type ThreadMessage } from "./events.js";
import { Run } from "./run.js";
import { callKey } from "./show.js";
import { outgoing, threadAfter, type Thread } from "./thread.js";

export interface AgUiOptions extends RouteOptions {
  /** Hears the agent's state after each change. */
  onState?(state: Json, context: { conversationId: string }): void;
}

interface Resumption {
  interruptId: string;
  status: "resolved" | "cancelled";
  payload?: object;
}

/** Talks to an agent that speaks AG-UI over server-sent events. */
export function agUiBackend(options: AgUiOptions): Backend {
  checkOptions("agUiBackend", options);
  return inPageBackend<Thread>({
    capabilities: capabilitiesOf(options),
    respond(job) {
      const thread = threadAfter(job.earlier.at(-1), job.regenerates?.question ?? questionOf(job));
      // The server still waits on what the replaced answer asked for.
      if (job.regenerates?.interrupts.length) thread.interrupts = job.regenerates.interrupts;
      return { kept: thread, ended: converse(options, job, thread) };
    },
  });
}

function questionOf({ input: { messageId: id, text }, files }: Job<Thread>): ThreadMessage {
  const parts = [...(text ? [{ type: "text", text }] : []), ...files.map(partOf)];
  return { id, role: "user", content: files.length > 0 ? parts : text };
}

function partOf({ fileName, mediaType, url }: InlineFile): JsonObject {
  return {
    type: /^(image|audio|video)\//.exec(mediaType)?.[1] ?? "document",
    source: { type: "data", value: base64Of(url), mimeType: mediaType },
    metadata: { filename: fileName },
  };
}

async function converse(options: AgUiOptions, job: Job<Thread>, thread: Thread): Promise<Ending> {
  const { conversationId, threadId, answer, input } = job;
  const onState = (state: Json): void =>
    tell(() => options.onState?.(structuredClone(state), { conversationId }));
  // By writing on, the person has let go of whatever the last turn asked for.
  let resume = thread.interrupts.map(abandoned);
  for (;;) {
    const runId = thisPage().createId();
    const run = new Run(runId, thread, answer, onState);
    const request = {
      threadId,
      runId,
      protocolVersion: PROTOCOL_VERSION,
      messages: outgoing(thread),
      state: thread.state,
      // Servers from before 1.0 require these three.
      tools: [],
      context: [],
      forwardedProps: input.data ?? {},
      ...(resume.length > 0 && { resume }),
    };
    await exchange(options, job, request, run);
    const ending = run.end();
    if (thread.interrupts.length === 0) return ending;
    refuseOtherThanApprovals(thread.interrupts, answer);
    resume = await Promise.all(thread.interrupts.map((interrupt) => decided(interrupt, answer)));
  }
}

function refuseOtherThanApprovals(interrupts: Interrupt[], answer: Answer): void {
  const calls = new Set<string>();
  for (const { reason, toolCallId = "", message } of interrupts) {
    if (reason !== "tool_call" || calls.has(toolCallId) || !answer.callOf(callKey(toolCallId)))
      throw failure(
        "input_required",
        shortened(message ?? `The agent stopped to ask for input (${reason}).`),
      );
    calls.add(toolCallId);
  }
}

async function decided(interrupt: Interrupt, answer: Answer): Promise<Resumption> {
  const key = callKey(interrupt.toolCallId ?? "");
  const payload = await answer.ask(key);
  if (!(Date.parse(interrupt.expiresAt ?? "") <= thisPage().now()))
    return { interruptId: interrupt.id, status: "resolved", payload };
  answer.call(key, { status: "cancelled" });
  return abandoned(interrupt);
}

function abandoned({ id }: Interrupt): Resumption {
  return { interruptId: id, status: "cancelled" };
}
