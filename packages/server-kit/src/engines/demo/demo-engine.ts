import type { Engine, EngineEvent, EngineRequest } from "../contract.js";
import { pause } from "../pause.js";
import { nextMove } from "./plan.js";

const FIRST_WORD_MS = 250;
const WORD_MS = 18;

/**
 * Streams prepared answers, each labelled as a demo, and calls the tools that a message names. It needs no
 * key and calls no model.
 */
export function demoEngine(): Engine {
  return { run };
}

async function* run(request: EngineRequest): AsyncGenerator<EngineEvent> {
  const { history, clock, signal } = request;
  const move = nextMove(request);
  let words = 0;
  await pause(clock, FIRST_WORD_MS, signal);
  if ("call" in move && !signal.aborted) {
    const id = `demo-${history.length}-${history.at(-1)?.rounds?.length ?? 0}`;
    yield { type: "call", id, name: move.call.name, arguments: JSON.stringify(move.call.input) };
  }
  for (const { role, text } of "say" in move ? move.say : []) {
    for (const [word] of text.matchAll(/\S+\s*/g)) {
      if (signal.aborted) return;
      words++;
      yield { type: "text", role, text: word };
      await pause(clock, WORD_MS, signal);
    }
  }
  // A word stands for a token, so that a goal's budget can be tried.
  const usage = history.at(-1)?.instruction !== undefined && {
    usage: { inputTokens: 0, outputTokens: words },
  };
  if (!signal.aborted) yield { type: "finish", ...usage };
}
