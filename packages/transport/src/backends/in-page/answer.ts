// One turn's answer as it is written. A protocol names each message by a key of its own choosing.
import { thisPage } from "../../client/page.js";
import type { Message, Source, ToolCall, Usage } from "../../protocol/conversation.js";
import type { JsonObject } from "../../protocol/json.js";
import { isInline, type Files } from "./files.js";
import type { InlineFile } from "./responder.js";

export type TextRole = "assistant" | "commentary" | "thinking";

export interface Decision {
  approved: boolean;
  reason?: string;
}

export interface AnswerListener {
  message(message: Message): void;
  delta(messageId: string, offset: number, text: string): void;
  /** A message has gone, or the answer has begun or ceased to wait. */
  reshaped(): void;
}

export function stamp(): { messageId: string; at: string } {
  const page = thisPage();
  return { messageId: page.createId(), at: new Date(page.now()).toISOString() };
}

export class Answer {
  usage: Usage | undefined;
  /** The application's own facts about the answer. Like its sources, they go with its last text. */
  data: JsonObject | undefined;
  readonly #files: Files;
  readonly #messages = new Map<unknown, Message>();
  readonly #sources = new Map<string | undefined, Source>();
  readonly #undecided = new Map<string, (decision: Decision) => void>();
  #listener: AnswerListener | undefined;

  constructor(files: Files, listener?: AnswerListener) {
    this.#files = files;
    this.#listener = listener;
  }

  get messages(): Message[] {
    return [...this.#messages.values()];
  }

  get waiting(): boolean {
    return this.#undecided.size > 0;
  }

  append(key: unknown, role: TextRole, text: string): void {
    if (!text) return;
    const known = this.#messages.get(key);
    if (known?.status !== "inProgress")
      return this.#put(key, {
        ...this.#stamp(key),
        role,
        text: (known?.text ?? "") + text,
        status: "inProgress",
      });
    this.#messages.set(key, { ...known, text: known.text + text });
    this.#listener?.delta(known.messageId, known.text.length, text);
  }

  /** Marks a text as whole. */
  end(key: unknown): void {
    const known = this.#messages.get(key);
    if (!known?.status) return;
    const { status, ...whole } = known;
    this.#put(key, whole);
  }

  /** Adds a text, or takes the place of what it has said so far. */
  write(key: unknown, role: TextRole, text: string): void {
    const known = this.#messages.get(key);
    if (!text) this.remove(key);
    else if (known?.text !== text) this.#put(key, { ...this.#stamp(key), ...known, role, text });
  }

  remove(key: unknown): void {
    if (this.#messages.delete(key)) this.#listener?.reshaped();
  }

  /** It shows only where the page has a renderer for its kind. */
  notice(key: unknown, kind: string, data: JsonObject): void {
    this.#put(key, { ...this.#stamp(key), role: "notice", kind, text: "", data });
  }

  /** Adds a call, or changes these fields of it. */
  call(key: unknown, change: Partial<ToolCall>): void {
    const stamped = this.#stamp(key);
    const fresh: ToolCall = { callId: stamped.messageId, name: "", placement: "engine", status: "preparing" };
    const fields = Object.entries({ ...fresh, ...this.callOf(key), ...change });
    const call = Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as unknown as ToolCall;
    this.#put(key, { ...stamped, role: "tool", text: "", call });
  }

  callOf(key: unknown): ToolCall | undefined {
    const known = this.#messages.get(key);
    return known?.role === "tool" ? known.call : undefined;
  }

  cite(source: Source): void {
    this.#sources.set(source.url ?? source.title, source);
  }

  /** A file that is elsewhere becomes a link, since to fetch it unasked would tell its host of the reader. */
  file(key: unknown, file: InlineFile): void {
    if (!isInline(file.url)) return this.cite({ url: file.url, title: file.fileName });
    this.#put(key, {
      ...this.#stamp(key),
      role: "assistant",
      text: "",
      attachments: [this.#files.add(file)],
    });
  }

  /** Waits for the person to approve or deny a call. If the turn is stopped first, it never resolves. */
  ask(key: unknown): Promise<Decision> {
    this.call(key, { status: "waiting", waitingFor: "approval" });
    return new Promise((resolve) => {
      this.#undecided.set(this.#stamp(key).messageId, (decision) => {
        const denial = { code: "denied", detail: decision.reason ?? "" };
        this.call(key, {
          waitingFor: undefined,
          ...(decision.approved ? { status: "running" } : { status: "denied", error: denial }),
        });
        resolve(decision);
      });
      this.#listener?.reshaped();
    });
  }

  /** Whether the call was waiting for it. */
  decide(callId: string, decision: Decision): boolean {
    const settle = this.#undecided.get(callId);
    if (!settle) return false;
    this.#undecided.delete(callId);
    settle(decision);
    this.#listener?.reshaped();
    return true;
  }

  /** The messages as they stay. Whatever is written after this reaches nobody. */
  close(whole: boolean): Message[] {
    this.#listener = undefined;
    const messages = this.messages.map((message) => settled(message, whole));
    const sources = [...this.#sources.values()];
    const extras = { ...(sources.length > 0 && { sources }), ...(this.data && { data: this.data }) };
    const last = messages.findLastIndex(({ role, text }) => role === "assistant" && text);
    const bearer = messages[last];
    if (bearer) return messages.with(last, { ...bearer, ...extras });
    return sources.length > 0
      ? [...messages, { ...stamp(), role: "assistant", text: "", ...extras }]
      : messages;
  }

  #stamp(key: unknown): { messageId: string; at: string } {
    const { messageId, at } = this.#messages.get(key) ?? stamp();
    return { messageId, at };
  }

  #put(key: unknown, message: Message): void {
    this.#messages.set(key, message);
    this.#listener?.message(message);
  }
}

function settled({ status, ...message }: Message, whole: boolean): Message {
  if (message.role !== "tool") return status && !whole ? { ...message, status: "incomplete" } : message;
  const { waitingFor, ...call } = message.call;
  if (!["preparing", "waiting", "running"].includes(call.status)) return message;
  // The server may have gone on with a call after we lost it.
  return {
    ...message,
    call: { ...call, status: call.status === "running" && !whole ? "unknown" : "cancelled" },
  };
}
