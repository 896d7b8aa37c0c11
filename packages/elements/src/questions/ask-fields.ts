// The control for each type of question that `ask_user` can ask.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Answer, AskedQuestion } from "../../../transport/src/protocol/asked.js";
import type { QuestionsStrings } from "./strings.js";

export interface AskedField extends AskedQuestion {
  index: number;
  numeral: string;
  /** What has been typed or ticked. Numbers are still text. */
  entry: Answer | undefined;
  fault: string | undefined;
  enter(entry: Answer | undefined): void;
}

const MAX_ANSWER_LENGTH = 2000;

export function renderAsked(field: AskedField, words: QuestionsStrings): TemplateResult {
  const { index, type, optional, fault } = field;
  const typed = type === "text" || type === "number" || type === "date";
  const hints = [type === "choices" && words.questionSeveral, optional && words.questionOptional];
  const hint = hints.filter(Boolean).join(" · ");
  return html`<div class="question" part="question" data-index=${index}>
    <span class="number" aria-hidden="true">${field.numeral}</span>
    <label id="asked-label-${index}" for=${typed ? `asked-${index}` : nothing}>
      <bdi>${field.label}</bdi>${hint ? html` <span class="hint">${hint}</span>` : nothing}
    </label>
    ${typed ? renderInput(field) : renderOptions(field, words)}
    <p id="asked-note-${index}" class="note invalid" ?hidden=${!fault}>${fault}</p>
  </div>`;
}

function renderInput({ index, type, optional, entry, fault, enter }: AskedField): TemplateResult {
  // Not `live`: a half-typed number or date has no value, and setting that would wipe the box.
  return html`<input
    id="asked-${index}"
    class="field"
    part="question-input"
    type=${type}
    step=${type === "number" ? "any" : nothing}
    maxlength=${type === "text" ? MAX_ANSWER_LENGTH : nothing}
    dir=${type === "text" && entry ? "auto" : nothing}
    autocomplete="off"
    ?required=${!optional}
    aria-describedby="asked-note-${index}"
    aria-invalid=${!!fault}
    value=${String(entry ?? "")}
    @input=${(event: Event) => enter((event.target as HTMLInputElement).value)}
  />`;
}

function renderOptions(field: AskedField, words: QuestionsStrings): TemplateResult {
  const { index, type, optional, entry, fault, enter } = field;
  const several = type === "choices";
  const texts = field.options ?? [];
  const options: [label: string, value: string | boolean][] =
    type === "boolean"
      ? [
          [words.yes, true],
          [words.no, false],
        ]
      : texts.map((text) => [text, text]);
  const isChosen = (value: string | boolean): boolean =>
    Array.isArray(entry) ? entry.includes(value as string) : entry === value;
  function choose(value: string | boolean): void {
    if (several) enter(texts.filter((text) => isChosen(text) !== (text === value)));
    // A second press takes back the answer to an optional question.
    else enter(optional && isChosen(value) ? undefined : value);
  }
  return html`<div
    class="chips"
    role=${several ? "group" : "radiogroup"}
    aria-labelledby="asked-label-${index}"
    aria-describedby="asked-note-${index}"
    aria-required=${several ? nothing : !optional}
    aria-invalid=${several ? nothing : !!fault}
  >
    ${options.map(
      ([label, value]) =>
        html`<label
          class="option"
          part="question-choice ${isChosen(value) ? "question-choice-selected" : ""}"
        >
          <input
            type=${several ? "checkbox" : "radio"}
            name="asked-${index}"
            .checked=${live(isChosen(value))}
            @click=${() => choose(value)}
          /><bdi>${label}</bdi>
        </label>`,
    )}
  </div>`;
}
