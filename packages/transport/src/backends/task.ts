// A function of the application's own in place of a server.
import * as v from "valibot";
import type { Source } from "../protocol/conversation.js";
import { copyJson, isPlainObject, type JsonObject } from "../protocol/json.js";
import type { Backend } from "../store/backend.js";
import type { Answer } from "./in-page/answer.js";
import { inPageBackend } from "./in-page/backend.js";
import type { Ending } from "./in-page/responder.js";
import { failure, truncated } from "./problems.js";

interface TaskMessage {
  role: "user" | "assistant";
  text: string;
  data?: JsonObject;
}

export interface Task {
  conversationId: string;
  /** The text and data of the message to answer. */
  text: string;
  data: JsonObject | undefined;
  /** The whole conversation, oldest first. The last is the message to answer. */
  messages: TaskMessage[];
  /** Aborted when the turn ends, as it does at Stop. */
  signal: AbortSignal;
}

export type TaskResult =
  | string
  | { text: string; data?: JsonObject; sources?: Source[] }
  | AsyncIterable<string | Uint8Array>
  | ReadableStream<string | Uint8Array>;

export interface TaskOptions {
  run(task: Task): TaskResult | Promise<TaskResult>;
}

interface Exchange {
  question: TaskMessage;
  reply: TaskMessage;
}

const maybeText = v.optional(v.string());
const sourcesSchema = v.array(v.object({ url: maybeText, title: maybeText }));

/** Answers each message with one call of `run`. */
export function taskBackend(options: TaskOptions): Backend {
  if (typeof options?.run !== "function")
    throw new TypeError("taskBackend needs { run }: a function that gives the answer to a message.");
  return inPageBackend<Exchange>({
    capabilities: { cancel: true, delete: true },
    respond({ conversationId, input: { text, data }, earlier, answer, signal }) {
      const question: TaskMessage = { role: "user", text, ...(data && { data }) };
      const reply: TaskMessage = { role: "assistant", text: "" };
      const history = earlier.flatMap((one) => (one.reply.text ? [one.question, one.reply] : [one.question]));
      // A copy, so that the task cannot change what the page shows.
      const task = {
        conversationId,
        text,
        ...structuredClone({ data, messages: [...history, question] }),
        signal,
      };
      const run = async (): Promise<Ending> => {
        await take(await options.run(task), reply, answer, signal);
        return "complete";
      };
      return { kept: { question, reply }, ended: run() };
    },
  });
}

async function take(
  result: TaskResult,
  reply: TaskMessage,
  answer: Answer,
  signal: AbortSignal,
): Promise<void> {
  const decoder = new TextDecoder();
  for await (const piece of piecesOf(result, signal)) {
    if (signal.aborted) return;
    const text = ArrayBuffer.isView(piece) ? decoder.decode(piece, { stream: true }) : piece;
    if (typeof text !== "string") throw badResult();
    reply.text += text;
    answer.append(reply, "assistant", text);
  }
  if (decoder.decode()) throw truncated();
  if (typeof result === "string" || isStream(result)) return;
  const { data, sources = [] } = result;
  if (!v.is(sourcesSchema, sources) || !isPlainObject(data ?? {})) throw badResult();
  if (data) answer.data = reply.data = copyJson(data);
  for (const source of sources) answer.cite({ ...source });
}

async function* piecesOf(result: TaskResult, signal: AbortSignal): AsyncGenerator<unknown> {
  if (typeof result !== "object" || result === null) yield result;
  else if (!isStream(result)) yield result.text;
  else if (!("getReader" in result)) yield* result;
  else {
    // Safari cannot iterate a stream, and a cancel also ends a read that is waiting.
    const reader = result.getReader();
    const cancel = (): void => void reader.cancel().catch(() => {});
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    for (let next; !(next = await reader.read()).done;) yield next.value;
  }
}

function isStream(result: object): result is Exclude<TaskResult, string | { text: string }> {
  return "getReader" in result || Symbol.asyncIterator in result;
}

function badResult(): Error {
  return failure(
    "invalid_result",
    "run() must give a string, { text, data?, sources? }, or a stream of text.",
  );
}
