import * as v from "valibot";
import { QUESTION_TYPES } from "../../../transport/src/protocol/asked.js";
import { defineTool, type Tool } from "./define-tool.js";

const MAX_QUESTIONS = 10;
const MAX_OPTIONS = 12;

/** valibot's records leave these keys out, and the answer would be lost. */
const UNSAFE_IDS = ["constructor", "prototype"];

const words = (most: number): v.GenericSchema<string> =>
  v.pipe(v.string(), v.trim(), v.minLength(1), v.maxLength(most));

const isDistinct = (values: string[]): boolean => new Set(values).size === values.length;

const question = v.pipe(
  v.object({
    id: v.pipe(
      v.string(),
      v.regex(/^[A-Za-z][\w-]{0,63}$/),
      v.check((id) => !UNSAFE_IDS.includes(id), "is reserved; choose another id"),
      v.description("A short name for the answer, such as city."),
    ),
    label: v.pipe(words(500), v.description("The question as plain text, in the person's language.")),
    type: v.optional(
      v.pipe(
        v.picklist(QUESTION_TYPES),
        v.description('"choice" takes one of the options, "choices" several, and "boolean" yes or no.'),
      ),
      "text",
    ),
    options: v.optional(v.pipe(v.array(words(200)), v.maxLength(MAX_OPTIONS))),
    optional: v.optional(v.pipe(v.boolean(), v.description("Whether it may be left open."))),
  }),
  v.check(
    ({ type, options = [] }) => !type.startsWith("choice") || (options.length > 1 && isDistinct(options)),
    "a choice needs two or more options, all different",
  ),
);

const answer = v.union([v.string(), v.pipe(v.number(), v.finite()), v.boolean(), v.array(v.string())]);

/** Lets the model ask the person questions, which `<assistant-questions>` shows. Offer it as `ask_user`. */
export const askUser: Tool = defineTool({
  description:
    "Shows the person a form and waits for their answers. Use it when you cannot go on without facts or a " +
    "decision that only they have, and ask everything in one call. They may skip the form. Never ask for a " +
    "password or another secret.",
  placement: "page",
  load: "always",
  input: v.object({
    questions: v.pipe(
      v.array(question),
      v.minLength(1),
      v.maxLength(MAX_QUESTIONS),
      v.check((all) => isDistinct(all.map(({ id }) => id)), "each question needs an id of its own"),
    ),
  }),
  output: v.union([
    v.object({ answers: v.record(v.string(), answer) }),
    v.object({ skipped: v.literal(true) }),
  ]),
  present: ({ input, output }) => ({ arguments: input, result: output }),
});
