// Posts to a route that is not ours, and reads the server-sent events that it answers with.
import { createParser } from "eventsource-parser";
import * as v from "valibot";
import type { AttachmentRules, Capabilities } from "../protocol/conversation.js";
import { isPlainObject, parseJson, type JsonObject } from "../protocol/json.js";
import { failure, malformed, shortened, truncated } from "./problems.js";

/** Leaves room for a generated image, which comes as one event. */
const MAX_EVENT_LENGTH = 32_000_000;
const MAX_REFUSAL_LENGTH = 10_000;
const STATUS_CODES: Record<number, string> = {
  401: "unauthenticated",
  403: "forbidden",
  429: "rate_limited",
};
/** How FastAPI, in which many AG-UI agents are written, lists what is wrong with a body. */
const invalidFieldsSchema = v.array(
  v.object({ loc: v.array(v.union([v.string(), v.number()])), msg: v.string() }),
);

export interface RouteOptions {
  url: string | URL;
  /** A function is asked before each request. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
  /** Gets the body that the protocol prescribes, and gives the one to post. */
  body?(standard: JsonObject, context: { conversationId: string }): object | Promise<object>;
  /** Takes the place of `fetch`. */
  request?: (url: string, init: RequestInit) => Promise<Response>;
  /** Lets a person attach files, which are posted inline with every later request. */
  attachments?: AttachmentRules;
  /** Hears each event of the server's, as it was sent. */
  onEvent?(event: JsonObject, context: { conversationId: string }): void;
}

export function checkOptions(name: string, options: RouteOptions): void {
  const { url, attachments } = options ?? {};
  if (!url || !(typeof url === "string" || url instanceof URL))
    throw new TypeError(`${name} needs { url }: the address of the route, such as "/api/chat".`);
  if (attachments && !(Array.isArray(attachments.accept) && attachments.maxBytes > 0))
    throw new TypeError(`${name}'s attachments must be like { accept: ["image/*"], maxBytes: 5000000 }.`);
}

export function capabilitiesOf({ attachments }: RouteOptions): Capabilities {
  return { cancel: true, queue: true, delete: true, branches: true, ...(attachments && { attachments }) };
}

/** A mistake in the application's listener is reported as uncaught, and the answer goes on. */
export function tell(listener: () => void): void {
  try {
    listener();
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}

export interface Reader {
  event(event: JsonObject & { type: string }): void;
  /** Whether nothing more is needed, so that a connection that breaks now has cut nothing off. */
  readonly finished: boolean;
}

/** Resolves to how the stream ended: with the mark `[DONE]`, or with no more to read. */
export async function exchange(
  options: RouteOptions,
  { conversationId, signal }: { conversationId: string; signal: AbortSignal },
  standard: object,
  reader: Reader,
): Promise<"marked" | "closed"> {
  const response = await post(options, conversationId, standard, signal);
  if (!response.ok) throw await refusalOf(response, options.url);
  let [events, marked] = [0, false];
  const parser = createParser({
    maxBufferSize: MAX_EVENT_LENGTH,
    onError({ type }) {
      if (type === "max-buffer-size-exceeded")
        throw malformed(`has an event of over ${MAX_EVENT_LENGTH} characters`);
    },
    onEvent({ data }) {
      marked ||= data === "[DONE]";
      if (marked || signal.aborted || data === "") return;
      const event = parseJson(data);
      if (!isPlainObject(event) || typeof event["type"] !== "string")
        throw malformed("has an event that is not a JSON object with a type");
      events++;
      reader.event(event as JsonObject & { type: string });
      // Its own copy, so that it cannot change the history.
      if (options.onEvent) tell(() => options.onEvent?.(JSON.parse(data) as JsonObject, { conversationId }));
    },
  });
  const broken = (): void => {
    if (!reader.finished) throw truncated();
  };
  for await (const text of textOf(response, broken)) {
    parser.feed(text);
    if (marked) return "marked";
  }
  const type = response.headers.get("content-type") ?? "no content type";
  if (events === 0 && !type.includes("text/event-stream")) {
    const detail = `${String(options.url)} answered with ${type}, and not with server-sent events. Check the url, and that its route streams events.`;
    throw failure("unexpected_response", detail);
  }
  return "closed";
}

/** Undefined for an event of a type that `schema` lacks, which a newer server may send. */
export function parseEvent<Event>(
  schema: v.GenericSchema<unknown, Event>,
  event: { type: string },
): Event | undefined {
  const { success, output, issues } = v.safeParse(schema, event, { abortEarly: true });
  if (success) return output;
  const field = v.getDotPath(issues[0]);
  if (field === "type") return undefined;
  throw malformed(
    `has a ${shortened(event.type, 50)} event whose ${shortened(field ?? "content", 50)} is wrong`,
  );
}

async function post(
  options: RouteOptions,
  conversationId: string,
  standard: object,
  signal: AbortSignal,
): Promise<Response> {
  const url = String(options.url);
  const headers = new Headers(
    typeof options.headers === "function" ? await options.headers() : options.headers,
  );
  headers.set("content-type", "application/json");
  headers.set("accept", "text/event-stream");
  let body = JSON.stringify(standard);
  if (options.body)
    body = JSON.stringify(await options.body(JSON.parse(body) as JsonObject, { conversationId }));
  signal.throwIfAborted();
  const send = options.request ?? fetch;
  try {
    return await send(url, { method: "POST", headers: Object.fromEntries(headers as never), body, signal });
  } catch {
    throw failure(
      "network_error",
      `${url} cannot be reached. Check the connection, the url and its CORS headers.`,
    );
  }
}

/** Leaving it early closes the connection. */
async function* textOf({ body }: Response, broken: () => void): AsyncGenerator<string> {
  const reader = body?.getReader();
  const decoder = new TextDecoder();
  try {
    for (let bytes; (bytes = (await reader?.read().catch(broken))?.value);)
      yield decoder.decode(bytes, { stream: true });
  } finally {
    reader?.cancel().catch(() => {});
  }
}

async function refusalOf(response: Response, url: string | URL): Promise<Error> {
  let text = "";
  for await (const piece of textOf(response, () => {}))
    if ((text += piece).length > MAX_REFUSAL_LENGTH) break;
  const { status } = response;
  const mend = status === 404 || status === 405 ? `Check that ${String(url)} takes a POST.` : "Try again.";
  const detail = `The server answered with status ${status}. ${shortened(wordsOf(text)) || mend}`;
  return failure(STATUS_CODES[status] ?? "backend_error", detail, status);
}

/** The sentence in an error's body, in the shapes that servers commonly use. A page of HTML has none. */
function wordsOf(text: string): string {
  const json = parseJson(text);
  if (!isPlainObject(json)) return /^\s*[<{[]/.test(text) ? "" : text.trim();
  const { detail, message, error } = json;
  if (v.is(invalidFieldsSchema, detail))
    return detail.map(({ loc, msg }) => `${loc.join(".")}: ${msg}`).join("; ");
  const candidates = [detail, message, isPlainObject(error) ? error["message"] : error];
  return candidates.find((words) => typeof words === "string") ?? "";
}
