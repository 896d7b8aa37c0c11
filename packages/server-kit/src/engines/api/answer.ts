import type { LanguageModelV3StreamPart } from "@ai-sdk/provider";
import type { EngineEvent, OfferedTool } from "../contract.js";
import { asObjectText } from "./call-arguments.js";
import { writeMemo, type Memo } from "./memo.js";
import { ReasoningBlocks, signaturesOfCall } from "./signed-reasoning.js";
import { TextCalls } from "./text-calls.js";
import { ThinkTags } from "./think-tags.js";

type Role = Extract<EngineEvent, { type: "text" }>["role"];

/** Turns the content of one model stream into the engine's events. */
export class Answer {
  readonly reasoning: ReasoningBlocks = new ReasoningBlocks();
  /** Whether any event has been produced, after which the request may not be repeated. */
  begun = false;
  /** Whether there is text other than reasoning. */
  hasText = false;
  hasCalls = false;
  readonly #model: string;
  readonly #tools: OfferedTool[];
  readonly #textCalls: TextCalls | undefined;
  readonly #tags = new ThinkTags((role, text) =>
    role === "assistant" && this.#textCalls ? this.#textCalls.write(text) : this.#write(role, text),
  );
  /** By id, the names of the calls whose arguments are arriving. */
  readonly #arriving = new Map<string, string>();
  /** The first half of a surrogate pair, whose second half is yet to come. */
  readonly #half: Record<Role, string> = { assistant: "", thinking: "", commentary: "" };
  #events: EngineEvent[] = [];
  #lastRole: Role | null = null;
  #inCommentary = false;
  #newThought = false;

  constructor(model: string, tools: OfferedTool[], readsTextCalls: boolean) {
    this.#model = model;
    this.#tools = tools;
    if (readsTextCalls && tools.length > 0)
      this.#textCalls = new TextCalls(tools, (text) => this.#write("assistant", text));
  }

  read(part: LanguageModelV3StreamPart): void {
    switch (part.type) {
      case "text-delta":
        return this.#inCommentary ? this.#write("commentary", part.delta) : this.#tags.write(part.delta);
      case "text-start":
        this.#inCommentary = Object.values(part.providerMetadata ?? {}).some((m) => m.phase === "commentary");
        return;
      case "reasoning-delta":
        this.reasoning.add(part.id, part.delta, part.providerMetadata);
        return this.#write("thinking", part.delta);
      case "reasoning-start":
      case "reasoning-end":
        this.#newThought = true;
        return this.reasoning.add(part.id, "", part.providerMetadata);
      case "tool-input-start":
        // The provider runs its own tools, such as its web search, within the response.
        if (part.providerExecuted) return;
        this.#arriving.set(part.id, part.toolName);
        return this.#addArguments(part.id, "");
      case "tool-input-delta":
        return this.#addArguments(part.id, part.delta);
      case "tool-call": {
        if (part.providerExecuted) return;
        const { toolCallId: id, toolName, input, providerMetadata } = part;
        const signatures = signaturesOfCall(providerMetadata);
        return this.#call(id, toolName, input, {
          called: { model: this.#model, id, ...(signatures && { signatures }) },
        });
      }
      case "source": {
        const source = { ...("url" in part && { url: part.url }), ...(part.title && { title: part.title }) };
        return this.#push({ type: "source", source });
      }
    }
  }

  /** `finished` says whether the model ended the response itself. */
  end(finished: boolean): void {
    this.#tags.end();
    // A server that gave real calls has read the text already, and may have left their source in it.
    for (const call of this.#textCalls?.end(finished && !this.hasCalls) ?? [])
      this.#call(crypto.randomUUID(), call.name, call.arguments, {});
  }

  /** The events since the last call. */
  take(): EngineEvent[] {
    const events = this.#events;
    this.#events = [];
    return events;
  }

  #addArguments(id: string, text: string): void {
    const name = this.#arriving.get(id);
    if (name === undefined) return;
    this.hasCalls = true;
    this.#push({ type: "call-delta", id, name, text });
  }

  #call(id: string, name: string, given: string, memo: Memo): void {
    const tool = this.#tools.find((offered) => offered.name === name);
    this.hasCalls = true;
    this.#push({ type: "call", id, name, arguments: asObjectText(given, tool), memo: writeMemo(memo) });
  }

  #write(role: Role, chunk: string): void {
    let text = this.#half[role] + chunk;
    const last = text.charCodeAt(text.length - 1);
    this.#half[role] = last >= 0xd800 && last <= 0xdbff ? text.slice(-1) : "";
    if (this.#half[role]) text = text.slice(0, -1);
    if (!text) return;
    // Each part of a reasoning summary starts with its own heading.
    if (this.#newThought && role === "thinking" && this.#lastRole === role) text = `\n\n${text}`;
    this.#newThought = false;
    this.#lastRole = role;
    this.hasText ||= role !== "thinking";
    this.#push({ type: "text", role, text });
  }

  #push(event: EngineEvent): void {
    this.begun = true;
    this.#events.push(event);
  }
}
