import type { Message, Source, TextMessage } from "../../../transport/src/protocol/conversation.js";
import type { Settings } from "./settings.js";

const MAX_SOURCES = 200;

/** An output's id starts with its turn's, so that it is found without an index. */
export function turnIdOf(messageId: string): string {
  return messageId.replace(/:\d+$/, "");
}

/** The messages that a turn has produced so far. */
export class TurnOutput {
  readonly #settings: Settings;
  readonly #turnId: string;
  readonly #closed: TextMessage[] = [];
  readonly #sources = new Map<string | undefined, Source>();
  /** The message that text is being added to. */
  open: TextMessage | null = null;
  length = 0;
  author: string | undefined;

  constructor(settings: Settings, turnId: string) {
    this.#turnId = turnId;
    this.#settings = settings;
  }

  get count(): number {
    return this.#closed.length;
  }

  get messages(): Message[] {
    return this.open ? [...this.#closed, this.open] : [...this.#closed];
  }

  append(text: string): void {
    if (this.open) this.open = { ...this.open, text: this.open.text + text };
    this.length += text.length;
  }

  /** Returns the messages that this changes: the one it closes, and the new one. */
  start(role: TextMessage["role"], text: string): Message[] {
    const closed = this.open ? [completed(this.open)] : [];
    this.#closed.push(...closed);
    this.open = {
      messageId: `${this.#turnId}:${this.count + 1}`,
      at: new Date(this.#settings.clock.now()).toISOString(),
      ...(this.author !== undefined && { author: this.author }),
      role,
      text,
      status: "inProgress",
    };
    this.length += text.length;
    return [...closed, this.open];
  }

  addSource(source: Source): void {
    const name = source.url ?? source.title;
    if (!this.#sources.has(name) && this.#sources.size < MAX_SOURCES) this.#sources.set(name, source);
  }

  finished(whole: boolean): Message[] {
    const messages = [...this.#closed];
    if (this.open) messages.push(whole ? completed(this.open) : { ...this.open, status: "incomplete" });
    const answer = messages.findLast(({ role }) => role === "assistant");
    const sources = [...this.#sources.values()];
    return messages.map((message) =>
      message === answer && sources.length > 0 ? { ...message, sources } : message,
    );
  }
}

function completed({ status: _, ...message }: TextMessage): TextMessage {
  return message;
}
