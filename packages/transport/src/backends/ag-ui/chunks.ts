// Spells chunks out as the start, content and end events that they stand for.
import { malformed } from "../problems.js";
import type { AgUiEvent, ChunkEvent } from "./events.js";

const BYSTANDER = /^(RAW|ACTIVITY_|REASONING_ENCRYPTED_VALUE|SUBAGENT_STARTED)/;
const OF_THE_RUN = /^(RUN_|MESSAGES_SNAPSHOT)/;
const FIXED_FIELDS = ["role", "name", "toolCallName", "parentMessageId", "subagentRunId"] as const;

export class ChunkExpander {
  /** The first chunk of what the agent, and each of its subagents, has open. */
  readonly #lanes = new Map<string | undefined, ChunkEvent>();

  expand(event: AgUiEvent | ChunkEvent): AgUiEvent[] {
    if (isChunk(event)) return this.#spell(event);
    if (BYSTANDER.test(event.type)) return [event];
    const lanes = OF_THE_RUN.test(event.type) ? [...this.#lanes.keys()] : [event.subagentRunId];
    return [...lanes.flatMap((lane) => this.#close(lane)), event];
  }

  #spell(chunk: ChunkEvent): AgUiEvent[] {
    const continued = this.#continuedBy(chunk);
    if (
      continued &&
      FIXED_FIELDS.some((field) => chunk[field] !== undefined && chunk[field] !== continued[field])
    )
      throw malformed(`has a ${chunk.type} that contradicts the first of its kind`);
    const first = continued ?? { ...chunk, role: chunk.role ?? "assistant" };
    const events = continued ? [] : this.#begin(first);
    const content = chunk.type === "TOOL_CALL_CHUNK" ? "ARGS" : "CONTENT";
    return chunk.delta ? [...events, spelled({ ...first, delta: chunk.delta }, content)] : events;
  }

  #continuedBy(chunk: ChunkEvent): ChunkEvent | undefined {
    const id = idOf(chunk);
    const lane = chunk.subagentRunId;
    const open = [...this.#lanes.values()].filter(({ type }) => type === chunk.type);
    if (id !== undefined) return open.find((first) => idOf(first) === id);
    const own = open.find(({ subagentRunId }) => subagentRunId === lane);
    return own ?? (lane === undefined && open.length === 1 ? open[0] : undefined);
  }

  #begin(first: ChunkEvent): AgUiEvent[] {
    if (idOf(first) === undefined || (first.type === "TOOL_CALL_CHUNK" && first.toolCallName === undefined))
      throw malformed(`has a ${first.type} that does not say what it belongs to`);
    const closing = this.#close(first.subagentRunId);
    this.#lanes.set(first.subagentRunId, first);
    return [...closing, spelled(first, "START")];
  }

  #close(lane: string | undefined): AgUiEvent[] {
    const first = this.#lanes.get(lane);
    this.#lanes.delete(lane);
    return first ? [spelled(first, "END")] : [];
  }
}

function isChunk(event: AgUiEvent | ChunkEvent): event is ChunkEvent {
  return event.type.endsWith("_CHUNK");
}

function idOf({ messageId, toolCallId }: ChunkEvent): string | undefined {
  return messageId ?? toolCallId;
}

function spelled(chunk: ChunkEvent, step: string): AgUiEvent {
  return { ...chunk, type: chunk.type.replace("CHUNK", step) } as AgUiEvent;
}
