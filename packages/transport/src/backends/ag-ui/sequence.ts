// Holds a stream to the protocol's order: runs do not nest, and whatever a run opens it closes.
import { malformed } from "../problems.js";
import type { AgUiEvent } from "./events.js";

const STEP_OF_ITEM =
  /^(TEXT_MESSAGE|REASONING_MESSAGE|REASONING|TOOL_CALL|STEP|SUBAGENT)_(START|STARTED|CONTENT|ARGS|END|FINISHED|ERROR)$/;

export class Sequence {
  #run: "none" | "active" | "finished" | "failed" = "none";
  /** The subagent that owns each, if one does. */
  readonly #open = new Map<string, string | undefined>();

  check(event: AgUiEvent): void {
    const { type } = event;
    if (type === "RUN_STARTED") {
      if (this.#run === "active") throw malformed("starts a run inside another");
      this.#run = "active";
      this.#open.clear();
    } else if (type === "RUN_ERROR" && this.#run !== "failed") this.#run = "failed";
    else if (this.#run !== "active") throw malformed(`has a ${type} outside a run`);
    else if (type !== "RUN_FINISHED") this.#checkItem(event);
    else if (this.#open.size > 0) throw malformed("finishes a run that has not ended all that it began");
    else this.#run = "finished";
  }

  #checkItem(event: AgUiEvent): void {
    const [, family, step = ""] = STEP_OF_ITEM.exec(event.type) ?? [];
    if (!family) return;
    const key = `${family} ${idOf(event)}`;
    const opens = step.startsWith("START");
    if (opens === this.#open.has(key))
      throw malformed(
        `has a ${event.type} for something that ${opens ? "has begun already" : "is not open"}`,
      );
    const { subagentRunId } = event;
    if (opens) this.#open.set(key, subagentRunId);
    else if (subagentRunId !== undefined && subagentRunId !== this.#open.get(key))
      throw malformed(`has a ${event.type} from a subagent that did not begin it`);
    else if (step !== "CONTENT" && step !== "ARGS") this.#open.delete(key);
  }
}

function idOf(event: AgUiEvent): string | undefined {
  if ("stepName" in event) return `${event.subagentRunId} ${event.stepName}`;
  if (event.type.startsWith("TOOL_CALL") && "toolCallId" in event) return event.toolCallId;
  return "messageId" in event ? event.messageId : event.subagentRunId;
}
