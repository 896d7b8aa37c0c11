import { html, type TemplateResult } from "lit";
import { MAX_TEXT_LENGTH } from "../../../transport/src/protocol/limits.js";
import { fill } from "../shared/strings.js";
import type { Words } from "../shared/words.js";
import type { ComposerStrings } from "./strings.js";

const NEAR_LIMIT = MAX_TEXT_LENGTH * 0.9;

export function isTooLong(draft: string): boolean {
  return draft.length > MAX_TEXT_LENGTH;
}

/** Stands in for `maxlength`, which would cut a long paste short without a word. */
export function renderLength(
  draft: string,
  { value: strings, locale }: Words<ComposerStrings>,
): TemplateResult {
  const format = (count: number): string => count.toLocaleString(locale);
  const count = draft.length;
  const excess = isTooLong(draft) && fill(strings.tooLong, { count: format(count - MAX_TEXT_LENGTH) });
  const near = !excess && count >= NEAR_LIMIT;
  return html`<div id="length" class=${near || excess ? "shown" : ""} part="length">
    ${near ? fill(strings.length, { count: format(count), limit: format(MAX_TEXT_LENGTH) }) : ""}
    <span role="status">${excess || ""}</span>
  </div>`;
}
