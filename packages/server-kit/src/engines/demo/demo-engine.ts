import type { Engine, EngineEvent, EngineRequest } from "../contract.js";
import { pause } from "../pause.js";
import { scriptFor } from "./script.js";

const FIRST_WORD_MS = 250;
const WORD_MS = 18;

/** Streams prepared answers, each labelled as a demo. It needs no key and calls no model. */
export function demoEngine(): Engine {
  return { run };
}

async function* run({ history, clock, signal }: EngineRequest): AsyncGenerator<EngineEvent> {
  const { text: input = "", attachments = [] } = history.at(-1)?.messages[0] ?? {};
  const fileNames = attachments.map(({ fileName }) => fileName);
  await pause(clock, FIRST_WORD_MS, signal);
  for (const { role, text } of scriptFor(input, fileNames)) {
    for (const [word] of text.matchAll(/\S+\s*/g)) {
      if (signal.aborted) return;
      yield { type: "text", role, text: word };
      await pause(clock, WORD_MS, signal);
    }
  }
  if (!signal.aborted) yield { type: "finish" };
}
