import { isJson, parseJson, type JsonObject } from "../../../../transport/src/protocol/json.js";
import { MAX_DATA_DEPTH } from "../../../../transport/src/protocol/limits.js";
import { check } from "../../tools/schema.js";
import { failure, type Ending } from "../ending.js";
import type { TurnOutput } from "../turn-output.js";

/** What is inside, if the whole text is one code fence, as models like to give JSON. */
export function unfenced(text: string): string {
  return /^```(?:json)?(.*)```$/is.exec(text.trim())?.[1]?.trim() ?? text;
}

/** The ending of a finished answer: as it was if the answer fits, and else a failure that keeps its text. */
export async function heldToSchema(
  schema: JsonObject | undefined,
  output: TurnOutput,
  ending: Ending,
): Promise<Ending> {
  if (!schema) return ending;
  if (output.open?.role === "assistant") output.open = { ...output.open, text: unfenced(output.open.text) };
  const answer = output.messages.flatMap(({ role, text }) => (role === "assistant" ? [text] : [])).join("");
  const value = parseJson(answer);
  const checked = isJson(value, MAX_DATA_DEPTH) ? await check(schema, value) : { faults: "it is not JSON" };
  if ("value" in checked) return ending;
  return {
    ...ending,
    ...failure("invalid_output", `The answer is not in the required form (${checked.faults}). Try again.`),
  };
}
