import type { JsonObject } from "../../../transport/src/protocol/json.js";
import type { Problem } from "../../../transport/src/protocol/problem.js";
import type { Engine, EngineEvent, EngineRequest, PastCall } from "../engines/contract.js";

/** One response of the model, which holds only what the test puts in it. */
export interface ScriptedRun {
  readonly request: EngineRequest;
  /** The text of the message that it answers. */
  readonly prompt: string;
  /** How the calls of this turn's previous run ended. Empty in a turn's first run. */
  readonly results: Pick<PastCall, "name" | "arguments" | "result" | "failed">[];
  say(text: string): ScriptedRun;
  think(text: string): ScriptedRun;
  /** Asks for a tool, which runs after `finish`. Its result starts the next run. */
  call(name: string, input?: JsonObject): ScriptedRun;
  emit(event: EngineEvent): ScriptedRun;
  /** Ends the response, and fails the turn if there is a problem. */
  finish(problem?: Problem): void;
}

export interface ScriptedEngine extends Engine {
  readonly runs: ScriptedRun[];
  /** The oldest run that has not been handed out yet, once there is one. */
  next(): Promise<ScriptedRun>;
  /** Called at the start of each run. If it throws or rejects, the turn fails and the error is logged. */
  onRun?: (run: ScriptedRun) => unknown;
}

export function scriptedEngine(onRun?: ScriptedEngine["onRun"]): ScriptedEngine {
  if (onRun !== undefined && typeof onRun !== "function") {
    throw new TypeError(
      'scriptedEngine takes nothing, or a function such as (run) => run.say("Hi").finish().',
    );
  }
  const started = channel<ScriptedRun>();
  let calls = 0;
  const engine: ScriptedEngine = {
    capabilities: { structuredOutput: true },
    runs: [],
    onRun,
    next: started.take,
    async *run(request) {
      const events = channel<EngineEvent | { type: "thrown"; error: unknown }>();
      const run = createRun(request, events.put, () => `scripted-${++calls}`);
      if (request.signal.aborted) run.finish();
      request.signal.addEventListener("abort", () => run.finish());
      engine.runs.push(run);
      started.put(run);
      // Behind what was said before it, so that the failed turn keeps that text.
      void (async () => engine.onRun?.(run))().catch((error) => events.put({ type: "thrown", error }));
      for (;;) {
        const event = await events.take();
        if (event.type === "thrown") throw event.error;
        yield event;
        if (event.type === "finish") return;
      }
    },
  };
  return engine;
}

function createRun(
  request: EngineRequest,
  put: (event: EngineEvent) => void,
  nextId: () => string,
): ScriptedRun {
  const turn = request.history.at(-1);
  const calls = turn?.rounds?.at(-1)?.calls ?? [];
  const run: ScriptedRun = {
    request,
    prompt: turn?.instruction ?? turn?.messages[0]?.text ?? "",
    results: calls.map(({ name, arguments: input, result, failed }) => ({
      name,
      arguments: input,
      result,
      failed,
    })),
    emit: (event) => (put(event), run),
    say: (text) => run.emit({ type: "text", role: "assistant", text }),
    think: (text) => run.emit({ type: "text", role: "thinking", text }),
    call: (name, input = {}) =>
      run.emit({ type: "call", id: nextId(), name, arguments: JSON.stringify(input) }),
    finish: (problem) => put({ type: "finish", problem }),
  };
  return run;
}

function channel<Value>(): { put: (value: Value) => void; take: () => Promise<Value> } {
  const values: Value[] = [];
  const takers: ((value: Value) => void)[] = [];
  return {
    put: (value) => void (takers.length > 0 ? takers.shift()?.(value) : values.push(value)),
    take: async () => values.shift() ?? new Promise((resolve) => takers.push(resolve)),
  };
}
