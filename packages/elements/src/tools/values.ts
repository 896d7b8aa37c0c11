// Arguments and results, always as text.
import { html, nothing, type TemplateResult } from "lit";
import type { AskedQuestion } from "../../../transport/src/protocol/asked.js";
import { isPlainObject, type Json } from "../../../transport/src/protocol/json.js";
import { readable, undisguised } from "./describe.js";
import type { ToolStrings } from "./strings.js";

/** An object is a list of its fields, and anything else one value. */
export function renderValue(value: Json, words: ToolStrings): TemplateResult {
  if (!isPlainObject(value)) return html`<div class="value">${content(value, words)}</div>`;
  return fields(Object.entries(value).map(([key, one]) => [readable(key), content(one, words)]));
}

export function isEmpty(value: Json | undefined): value is undefined {
  return value === undefined || (isPlainObject(value) && Object.keys(value).length === 0);
}

export function renderAnswers(
  questions: AskedQuestion[],
  result: Json | undefined,
  words: ToolStrings,
): TemplateResult | undefined {
  const answers = isPlainObject(result) ? result["answers"] : undefined;
  if (!isPlainObject(answers)) return undefined;
  const rows = questions.flatMap(({ id, label }): [string, unknown][] => {
    const answer = Object.hasOwn(answers, id) ? answers[id] : undefined;
    if (answer === undefined) return [];
    return [[label, content(Array.isArray(answer) ? answer.join("\n") : answer, words)]];
  });
  return rows.length > 0 ? fields(rows, true) : undefined;
}

function fields(rows: [name: string, value: unknown][], stacked = false): TemplateResult {
  return html`<dl class=${stacked ? "stacked" : nothing}>
    ${rows.map(
      ([name, value]) =>
        html`<dt><bdi>${name}</bdi></dt>
          <dd class="value">${value}</dd>`,
    )}
  </dl>`;
}

function content(value: Json, words: ToolStrings): TemplateResult {
  if (typeof value === "boolean") return html`<bdi>${value ? words.yes : words.no}</bdi>`;
  if (typeof value === "number" || (typeof value === "string" && value.trim()))
    return html`<bdi>${undisguised(String(value))}</bdi>`;
  const short = JSON.stringify(value);
  return html`<code dir="ltr"
    >${undisguised(short.length > 60 ? JSON.stringify(value, null, 2) : short)}</code
  >`;
}
