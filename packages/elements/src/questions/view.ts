import { html, nothing, type CSSResult, type TemplateResult } from "lit";
import {
  retainQuestions,
  type QuestionForm,
  type QuestionsOptions,
  type RetainedQuestions,
} from "../../../transport/src/store/questions.js";
import { isComposing, keepFromPage } from "../composer/keys.js";
import { focusComposer } from "../shared/focus-composer.js";
import { Hold } from "../shared/hold.js";
import type { View } from "../shared/lazy-view.js";
import { fill } from "../shared/strings.js";
import { Watch } from "../shared/watch.js";
import { Words } from "../shared/words.js";
import { renderChips, renderQuestion, sends } from "./fields.js";
import type { AssistantQuestions } from "./questions.js";
import { questionsStrings, type QuestionsStrings } from "./strings.js";
import { styles } from "./styles.js";

export class QuestionsView implements View {
  readonly styles: CSSResult[] = styles;
  readonly #host: AssistantQuestions;
  readonly #held: Hold<RetainedQuestions, QuestionsOptions | undefined>;
  readonly #form: Watch<QuestionForm | null>;
  readonly #draft: Watch<string>;
  readonly #words: Words<QuestionsStrings>;
  /** What this view alone knows of the form that it shows. */
  #local = untouched("");

  constructor(host: AssistantQuestions) {
    this.#host = host;
    this.#held = new Hold(
      host,
      (conversation, options) => options && retainQuestions(conversation, options),
      (): QuestionsOptions | undefined => (host.toolOnly ? undefined : { extraChoice: host.extraChoice }),
    );
    this.#form = new Watch(host, () => this.#held.value?.$form);
    this.#draft = new Watch(
      host,
      () => host.conversation?.$draft,
      (draft) => [!draft],
    );
    this.#words = new Words(host, questionsStrings);
  }

  render(): TemplateResult | typeof nothing {
    const form = this.#form.value;
    const held = this.#held.value;
    if (!form || !held) {
      // The form is about to go, and would take the focus with it.
      if (this.#host.shadowRoot?.activeElement?.closest("form:not(.asked)")) focusComposer(this.#host);
      return nothing;
    }
    if (this.#local.messageId !== form.messageId) this.#local = untouched(form.messageId);
    const words = this.#words.value;
    const numbered = form.questions.length > 0;
    return html`<form
      class=${numbered ? "card" : ""}
      part="questions"
      aria-label=${words.questions}
      novalidate
      @submit=${this.#onSubmit}
      @keydown=${this.#onKeyDown}
      @keypress=${keepFromPage}
      @keyup=${keepFromPage}
    >
      ${numbered ? this.#questions(form, held) : renderChips(form.choices, form.choice, held.choose, words)}
      <div class="foot">
        <p class="note" role="status">${this.#status(form)}</p>
        <button type="button" class="button quiet" part="questions-dismiss" @click=${this.#dismiss}>
          ${words.questionsDismiss}
        </button>
        ${numbered ? html`<button class="button primary" part="questions-submit">${words.questionsSubmit}</button>` : nothing}
      </div>
    </form>`;
  }

  #questions({ questions, answers, missing }: QuestionForm, held: RetainedQuestions): TemplateResult[] {
    const { typing, tried } = this.#local;
    return questions.map((question) => {
      const { number } = question;
      const field = {
        ...question,
        numeral: this.#numeral(number),
        answer: answers[number] ?? "",
        typing: typing.has(number),
        invalid: tried && missing.includes(number),
        onAnswer(text: string, typed: boolean) {
          typing[typed ? "add" : "delete"](number);
          held.answer(number, text);
        },
      };
      return renderQuestion(field, this.#words.value);
    });
  }

  #status({ questions, missing, choices, choice }: QuestionForm): string {
    const words = this.#words.value;
    if (questions.length === 0)
      return sends(
        choices.find(({ value }) => value === choice),
        words,
      );
    if (missing.length > 0 && this.#draft.value) return words.questionsFirst;
    const [count, total] = [
      this.#numeral(questions.length - missing.length),
      this.#numeral(questions.length),
    ];
    return fill(words.questionsProgress, { count, total });
  }

  #numeral(number: number): string {
    return number.toLocaleString(this.#words.locale);
  }

  readonly #onSubmit = (event: Event): void => {
    event.preventDefault();
    const [missing] = this.#form.value?.missing ?? [];
    if (missing === undefined) return void this.#host.conversation?.sendDraft();
    this.#local.tried = true;
    this.#host.requestUpdate();
    // After the error is there, so that a screen reader says it with the field.
    void this.#host.updateComplete.then(() => this.#focusQuestion(missing));
  };

  /** Enter in a text box goes to the next open question, and sends once there is none. */
  readonly #onKeyDown = (event: KeyboardEvent): void => {
    keepFromPage(event);
    const field = event.target as HTMLElement;
    if (event.key !== "Enter" || field.localName !== "input") return;
    // The browser's own submission could come from the Enter that ends a composition.
    event.preventDefault();
    if (isComposing(event)) return;
    const number = Number(field.closest<HTMLElement>(".question")?.dataset["number"]);
    const next = this.#form.value?.missing.find((other) => other > number);
    if (next === undefined) this.#onSubmit(event);
    else this.#focusQuestion(next);
  };

  /** Safari gives no focus to a button that is clicked, so `render` would not pass it on. */
  readonly #dismiss = (): void => {
    focusComposer(this.#host);
    this.#held.value?.dismiss();
  };

  #focusQuestion(number: number): void {
    const root = this.#host.shadowRoot;
    (root?.getElementById(`own-${number}`) ?? root?.getElementById(`field-${number}`))?.focus();
  }
}

function untouched(messageId: string): { messageId: string; typing: Set<number>; tried: boolean } {
  return { messageId, typing: new Set(), tried: false };
}
