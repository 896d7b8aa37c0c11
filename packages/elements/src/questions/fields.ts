// The controls of a form: a field for each numbered question, or chips.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Choice } from "../../../transport/src/store/questions-choices.js";
import type { Question } from "../../../transport/src/store/questions-parse.js";
import { checkIcon, chevronRightIcon, icon } from "../shared/icons.js";
import { fill } from "../shared/strings.js";
import type { QuestionsStrings } from "./strings.js";

export interface Field extends Question {
  numeral: string;
  answer: string;
  /** Whether a select's text box has been opened. */
  typing: boolean;
  invalid: boolean;
  onAnswer(text: string, typing: boolean): void;
}

export function renderQuestion(field: Field, words: QuestionsStrings): TemplateResult {
  const { number, numeral, label, choices, answer, invalid } = field;
  const chosen = field.typing ? undefined : choices.find(({ value }) => value === answer);
  const typed = choices.length === 0 || field.typing || (answer !== "" && !chosen);
  const note = invalid ? words.questionRequired : sends(chosen, words);
  const hasSelect = choices.length > 0;
  return html`<div class="question" part="question" data-number=${number}>
    <span class="number" aria-hidden="true">${numeral}</span>
    <label id="label-${number}" for="field-${number}"><bdi>${label}</bdi></label>
    ${hasSelect ? renderSelect(field, chosen, typed, words) : nothing}
    ${
      typed
        ? html`<input
            id="${hasSelect ? "own" : "field"}-${number}"
            class="field"
            part="question-input"
            dir=${answer ? "auto" : nothing}
            autocomplete="off"
            required
            placeholder=${hasSelect ? words.questionOwnAnswer : nothing}
            aria-labelledby="label-${number}"
            aria-describedby="note-${number}"
            aria-invalid=${invalid}
            .value=${live(answer)}
            @input=${(event: Event) => field.onAnswer((event.target as HTMLInputElement).value, true)}
          />`
        : nothing
    }
    <p id="note-${number}" class="note ${invalid ? "invalid" : ""}" ?hidden=${!note}>${note}</p>
  </div>`;
}

function renderSelect(
  field: Field,
  chosen: Choice | undefined,
  typed: boolean,
  words: QuestionsStrings,
): TemplateResult {
  const { number, choices } = field;
  function onChange(event: Event): void {
    const choice = choices[(event.target as HTMLSelectElement).selectedIndex - 1];
    field.onAnswer(choice?.value ?? "", !choice);
  }
  return html`<span class="select">
    <select
      id="field-${number}"
      class="field"
      part="question-select"
      required
      aria-describedby="note-${number}"
      aria-invalid=${field.invalid && !typed}
      @change=${onChange}
    >
      <option value="" disabled .selected=${live(!chosen && !typed)}>${words.questionChoose}</option>
      ${choices.map(
        (choice) =>
          html`<option .selected=${live(choice === chosen)}>
            ${choice.recommended ? fill(words.questionRecommendedOption, { label: choice.label }) : choice.label}
          </option>`,
      )}
      <option .selected=${live(typed)}>${words.questionOther}</option>
    </select>
    ${icon(chevronRightIcon)}
  </span>`;
}

export function renderChips(
  choices: Choice[],
  chosen: string | null,
  choose: (value: string | null) => void,
  words: QuestionsStrings,
): TemplateResult {
  return html`<div class="chips">
    ${choices.map(({ label, value, recommended }) => {
      const pressed = value === chosen;
      return html`<button
        type="button"
        class="button"
        part="question-choice ${pressed ? "question-choice-selected" : ""}"
        aria-pressed=${pressed}
        @click=${() => choose(pressed ? null : value)}
      >
        ${pressed ? icon(checkIcon) : nothing}<bdi>${label}</bdi>
        ${recommended ? html`<span class="badge" part="question-badge">${words.questionRecommended}</span>` : nothing}
      </button>`;
    })}
  </div>`;
}

/** A model wrote the value, and nobody should send words that they have not seen. */
export function sends(choice: Choice | undefined, words: QuestionsStrings): string {
  return choice && choice.value !== choice.label ? fill(words.questionSends, { text: choice.value }) : "";
}
