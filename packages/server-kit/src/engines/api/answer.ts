import type { LanguageModelV3StreamPart } from "@ai-sdk/provider";
import type { EngineEvent } from "../contract.js";
import { ReasoningBlocks } from "./signed-reasoning.js";
import { ThinkTags } from "./think-tags.js";

type Role = Extract<EngineEvent, { type: "text" }>["role"];

/** Turns the content of one model stream into the engine's events. */
export class Answer {
  readonly reasoning: ReasoningBlocks = new ReasoningBlocks();
  /** Whether any event has been produced, after which the request may not be repeated. */
  begun = false;
  /** Whether there is text other than reasoning. */
  hasText = false;
  readonly #tags = new ThinkTags((role, text) => this.#write(role, text));
  /** The first half of a surrogate pair, whose second half is yet to come. */
  readonly #half: Record<Role, string> = { assistant: "", thinking: "", commentary: "" };
  #events: EngineEvent[] = [];
  #lastRole: Role | null = null;
  #inCommentary = false;
  #newThought = false;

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
      case "source": {
        const source = { ...("url" in part && { url: part.url }), ...(part.title && { title: part.title }) };
        return this.#push({ type: "source", source });
      }
    }
  }

  end(): void {
    this.#tags.end();
  }

  /** The events since the last call. */
  take(): EngineEvent[] {
    const events = this.#events;
    this.#events = [];
    return events;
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
