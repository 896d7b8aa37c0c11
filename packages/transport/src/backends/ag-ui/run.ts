// Applies one response's events to the thread, and shows the turn's answer as it grows.
import type { Usage } from "../../protocol/conversation.js";
import type { Json, JsonObject } from "../../protocol/json.js";
import type { Answer } from "../in-page/answer.js";
import type { Ending } from "../in-page/responder.js";
import { reported, truncated } from "../problems.js";
import type { Reader } from "../route.js";
import { ChunkExpander } from "./chunks.js";
import { parseAgUiEvent, type AgUiEvent, type Call, type ThreadMessage } from "./events.js";
import { patched } from "./patch.js";
import { Sequence } from "./sequence.js";
import { callKey, roleOf, showCall, showMessage, textKey } from "./show.js";
import type { Thread } from "./thread.js";

type Of<Type> = Extract<AgUiEvent, { type: Type }>;

/** A snapshot with none of these says nothing of them: most servers do not track them. */
const PAGE_ROLES = ["activity", "reasoning"];

export class Run implements Reader {
  readonly #runId: string;
  readonly #thread: Thread;
  readonly #answer: Answer;
  readonly #onState: (state: Json) => void;
  readonly #chunks = new ChunkExpander();
  readonly #sequence = new Sequence();
  /** The message that carries each call. */
  readonly #carriers = new Map<string, string>();
  #last: Of<"RUN_FINISHED" | "RUN_ERROR"> | undefined;

  constructor(runId: string, thread: Thread, answer: Answer, onState: (state: Json) => void) {
    this.#runId = runId;
    this.#thread = thread;
    this.#answer = answer;
    this.#onState = onState;
  }

  /** A server may replay earlier runs before ours. */
  get finished(): boolean {
    return this.#last?.type === "RUN_ERROR" || this.#last?.runId === this.#runId;
  }

  event(sent: { type: string }): void {
    const parsed = parseAgUiEvent(sent);
    for (const event of parsed ? this.#chunks.expand(parsed) : []) {
      this.#sequence.check(event);
      this.#apply(event);
    }
  }

  end(): Ending {
    const last = this.#last;
    if (!last) throw truncated();
    if (last.usage?.length) this.#answer.usage = total([this.#answer.usage ?? {}, ...last.usage]);
    if (last.type === "RUN_ERROR") throw reported(last.message);
    this.#thread.interrupts = (last.outcome?.type === "interrupt" && last.outcome.interrupts) || [];
    return last.outcome?.type === "cancelled" ? "cancelled" : "complete";
  }

  #apply(event: AgUiEvent): void {
    const { messages, unfinished } = this.#thread;
    switch (event.type) {
      case "RUN_STARTED":
        this.#last = undefined;
        this.#thread.interrupts = [];
        return;
      case "RUN_FINISHED":
      case "RUN_ERROR":
        this.#last = event;
        return;
      case "TEXT_MESSAGE_START":
      case "REASONING_MESSAGE_START": {
        const { messageId: id, name, subagentRunId } = event;
        const role = event.type === "TEXT_MESSAGE_START" ? (event.role ?? "assistant") : "reasoning";
        unfinished.add(id);
        messages.set(id, { id, role, content: "", name, subagentRunId, ...messages.get(id) });
        return;
      }
      case "TEXT_MESSAGE_CONTENT":
      case "REASONING_MESSAGE_CONTENT":
        return this.#append(event.messageId, event.delta);
      case "TEXT_MESSAGE_END":
      case "REASONING_MESSAGE_END":
        unfinished.delete(event.messageId);
        return this.#answer.end(textKey(event.messageId));
      case "TOOL_CALL_START":
        return this.#beginCall(event);
      case "TOOL_CALL_ARGS":
        return void this.#changeCall(event.toolCallId, ({ function: { name, arguments: text } }) => ({
          function: { name, arguments: text + event.delta },
        }));
      case "TOOL_CALL_END": {
        unfinished.delete(event.toolCallId);
        const call = this.#changeCall(event.toolCallId, () => ({}));
        return call && showCall(call, this.#answer);
      }
      case "TOOL_CALL_RESULT": {
        const { messageId: id, toolCallId, content, subagentRunId } = event;
        return this.#put({ id, role: "tool", toolCallId, content, subagentRunId });
      }
      case "REASONING_ENCRYPTED_VALUE": {
        const { subtype, entityId, encryptedValue } = event;
        const message = messages.get(entityId);
        if (subtype === "tool-call") this.#changeCall(entityId, () => ({ encryptedValue }));
        else if (message) messages.set(entityId, { ...message, encryptedValue });
        return;
      }
      case "STATE_SNAPSHOT":
        return this.#setState(event.snapshot);
      case "STATE_DELTA":
        return this.#setState(patched(this.#thread.state, event.delta));
      case "MESSAGES_SNAPSHOT":
        return this.#restate(event.messages);
      case "ACTIVITY_SNAPSHOT": {
        const { messageId: id, activityType, content, replace } = event;
        if (replace !== false || !messages.has(id))
          this.#put({ id, role: "activity", activityType, content });
        return;
      }
      case "ACTIVITY_DELTA": {
        const known = messages.get(event.messageId);
        if (known?.role !== "activity") return;
        return this.#put({ ...known, content: patched(known.content ?? {}, event.patch) as JsonObject });
      }
    }
  }

  #put(message: ThreadMessage): void {
    this.#thread.messages.set(message.id, message);
    showMessage(message, this.#answer);
  }

  #append(id: string, delta: string): void {
    const { messages } = this.#thread;
    // A snapshot that came in the middle of a message may lack it.
    const message = messages.get(id) ?? { id, role: "assistant" };
    messages.set(id, {
      ...message,
      content: (typeof message.content === "string" ? message.content : "") + delta,
    });
    const role = roleOf(message);
    if (role) this.#answer.append(textKey(id), role, delta);
  }

  #beginCall({
    toolCallId,
    toolCallName: name,
    parentMessageId,
    subagentRunId,
  }: Of<"TOOL_CALL_START">): void {
    const { messages, unfinished } = this.#thread;
    const parent = messages.get(parentMessageId ?? "");
    const id = (parent && parent.role !== "assistant" ? undefined : parentMessageId) ?? toolCallId;
    const { toolCalls = [], ...carrier } = messages.get(id) ?? { id, role: "assistant", subagentRunId };
    const call: Call = { id: toolCallId, type: "function", function: { name, arguments: "" } };
    const reopened = toolCalls.some((other) => other.id === toolCallId);
    messages.set(id, { ...carrier, toolCalls: reopened ? toolCalls : [...toolCalls, call] });
    unfinished.add(toolCallId);
    this.#carriers.set(toolCallId, id);
    this.#answer.call(callKey(toolCallId), { name, status: "preparing" });
  }

  #changeCall(toolCallId: string, change: (call: Call) => Partial<Call>): Call | undefined {
    const { messages } = this.#thread;
    const carrier = messages.get(this.#carriers.get(toolCallId) ?? "");
    const toolCalls = carrier?.toolCalls?.map((call) =>
      call.id === toolCallId ? { ...call, ...change(call) } : call,
    );
    if (carrier) messages.set(carrier.id, { ...carrier, toolCalls });
    return toolCalls?.find(({ id }) => id === toolCallId);
  }

  #setState(state: Json): void {
    if (state === this.#thread.state) return;
    this.#thread.state = state;
    this.#onState(state);
  }

  /** Takes in a snapshot that lacks the question. What is new in it is the answer only if it has no question at all. */
  #recall(snapshot: ThreadMessage[]): void {
    const thread = this.#thread;
    if (!snapshot.some(({ role }) => role === "user")) {
      for (const message of snapshot) if (!thread.earlier.has(message.id)) this.#put(message);
      return;
    }
    const ours = [...thread.messages].filter(([id]) => !thread.earlier.has(id));
    thread.messages = new Map([...snapshot.map((message) => [message.id, message] as const), ...ours]);
    thread.earlier = new Set(snapshot.map(({ id }) => id));
  }

  /** Earlier turns stay as they were shown. This one shows what follows its question. */
  #restate(snapshot: ThreadMessage[]): void {
    const { messages, question } = this.#thread;
    const ids = new Set(snapshot.map(({ id }) => id));
    const callIds = new Set(snapshot.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id }) => id)));
    const spared = PAGE_ROLES.filter((role) => !snapshot.some((message) => message.role === role));
    const asked = snapshot.findLastIndex(({ role }) => role === "user");
    const { id: askedId = "", content } = snapshot[asked] ?? {};
    // A server may give the question an id of its own. A replay of earlier turns lacks it altogether.
    const renamed = !messages.has(askedId) && JSON.stringify(content) === JSON.stringify(question.content);
    if (!renamed && !ids.has(question.id)) return this.#recall(snapshot);
    if (renamed) this.#thread.question = { ...question, id: askedId };
    for (const { id, role, toolCalls = [] } of messages.values()) {
      if (ids.has(id) || spared.includes(role)) continue;
      messages.delete(id);
      this.#answer.remove(textKey(id));
      for (const call of toolCalls) if (!callIds.has(call.id)) this.#answer.remove(callKey(call.id));
    }
    for (const [index, message] of snapshot.entries()) {
      if (index > asked) this.#put(message);
      else messages.set(message.id, message);
    }
  }
}

function total(entries: Usage[]): Usage {
  const sum: Record<string, number> = {};
  for (const [name, count] of entries.flatMap((entry) => Object.entries<number | undefined>({ ...entry })))
    if (count !== undefined) sum[name] = (sum[name] ?? 0) + count;
  return sum;
}
