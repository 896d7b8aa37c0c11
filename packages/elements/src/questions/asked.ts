// Reads a call of `ask_user`.
import * as v from "valibot";
import { QUESTION_TYPES, type AskedQuestion } from "../../../transport/src/protocol/asked.js";
import type { ToolCall } from "../../../transport/src/protocol/conversation.js";

/** The second is what `tools: { askUser }` calls it. */
const NAMES = ["ask_user", "askUser"];

const argumentsSchema = v.object({
  questions: v.array(
    v.object({
      id: v.string(),
      label: v.string(),
      type: v.picklist(QUESTION_TYPES),
      options: v.optional(v.array(v.string())),
      optional: v.optional(v.boolean()),
    }),
  ),
});

/** Undefined for any other call. */
export function questionsOf(call: ToolCall): AskedQuestion[] | undefined {
  if (!isAsking(call)) return undefined;
  const parsed = v.safeParse(argumentsSchema, call.arguments);
  return parsed.success ? parsed.output.questions : undefined;
}

/** Also true before its questions have arrived. */
export function isAsking({ name }: ToolCall): boolean {
  return NAMES.includes(name);
}
