import type { Engine, EngineEvent, EngineRequest } from "../engines/contract.js";
import type { Problem } from "../../../transport/src/protocol/problem.js";

/** One call of the model, which says only what the test tells it to. */
export interface Run {
  readonly request: EngineRequest;
  /** The text of the message that it answers. */
  readonly prompt: string;
  emit(event: EngineEvent): Run;
  say(text: string): Run;
  think(text: string): Run;
  /** Ends the turn, as a failure if there is a problem. */
  finish(problem?: Problem): void;
}

export interface ScriptedEngine extends Engine {
  readonly runs: Run[];
  /** The oldest run that has not been handed out yet, once there is one. */
  next(): Promise<Run>;
  /** Called at the start of each run, for answers that need no stepping. */
  onRun?: (run: Run) => void;
}

export function scriptedEngine(onRun?: (run: Run) => void): ScriptedEngine {
  const started = channel<Run>();
  const engine: ScriptedEngine = {
    runs: [],
    onRun,
    next: started.take,
    async *run(request) {
      const events = channel<EngineEvent>();
      const run: Run = {
        request,
        prompt: request.history.at(-1)?.messages[0]?.text ?? "",
        emit: (event) => (events.put(event), run),
        say: (text) => run.emit({ type: "text", role: "assistant", text }),
        think: (text) => run.emit({ type: "text", role: "thinking", text }),
        finish: (problem) => events.put({ type: "finish", problem }),
      };
      request.signal.addEventListener("abort", () => run.finish());
      engine.runs.push(run);
      started.put(run);
      engine.onRun?.(run);
      for (;;) {
        const event = await events.take();
        yield event;
        if (event.type === "finish") return;
      }
    },
  };
  return engine;
}

function channel<Value>(): { put(value: Value): void; take(): Promise<Value> } {
  const values: Value[] = [];
  const takers: ((value: Value) => void)[] = [];
  return {
    put: (value) => void (takers.length > 0 ? takers.shift()?.(value) : values.push(value)),
    take: async () => values.shift() ?? new Promise((resolve) => takers.push(resolve)),
  };
}
