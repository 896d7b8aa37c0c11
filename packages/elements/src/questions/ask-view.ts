import { html, nothing, type CSSResult, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Answer, Answered, AskedQuestion } from "../../../transport/src/protocol/asked.js";
import type { Snapshot, ToolCall } from "../../../transport/src/protocol/conversation.js";
import { callsForPage } from "../../../transport/src/store/calls.js";
import type { RetainedConversation } from "../../../transport/src/store/retained.js";
import { isComposing, keepFromPage } from "../composer/keys.js";
import { focusComposer } from "../shared/focus-composer.js";
import type { View } from "../shared/lazy-view.js";
import { Watch } from "../shared/watch.js";
import { Words } from "../shared/words.js";
import { renderAsked } from "./ask-fields.js";
import { questionsOf } from "./asked.js";
import type { AssistantQuestions } from "./questions.js";
import { questionsStrings, type QuestionsStrings } from "./strings.js";
import { askStyles } from "./styles.js";

interface Form {
  conversation: RetainedConversation;
  callId: string;
  questions: AskedQuestion[];
  /** By a question's place. */
  entries: (Answer | undefined)[];
  /** Whether faults are shown. */
  tried: boolean;
  sending: boolean;
}

/** The form of the first call of `ask_user` that waits. */
export class AskView implements View {
  readonly styles: CSSResult[] = askStyles;
  readonly #host: AssistantQuestions;
  readonly #snapshot: Watch<Snapshot | null>;
  readonly #words: Words<QuestionsStrings>;
  #form: Form | undefined;

  constructor(host: AssistantQuestions) {
    this.#host = host;
    this.#snapshot = new Watch(
      host,
      () => host.conversation?.$snapshot,
      (snapshot) => [askingIn(snapshot)?.callId, snapshot?.queue.length],
    );
    this.#words = new Words(host, questionsStrings);
  }

  render(): unknown {
    const before = this.#form;
    const form = (this.#form = this.#currentForm());
    // The form is about to go, and would take the focus with it.
    if (before && before !== form && this.#host.shadowRoot?.activeElement) focusComposer(this.#host);
    return form ? keyed(form, this.#renderForm(form)) : nothing;
  }

  #currentForm(): Form | undefined {
    const { conversation } = this.#host;
    const call = askingIn(this.#snapshot.value);
    if (!conversation || !call) return undefined;
    if (this.#form?.conversation === conversation && this.#form.callId === call.callId) return this.#form;
    const questions = questionsOf(call) ?? [];
    return { conversation, callId: call.callId, questions, entries: [], tried: false, sending: false };
  }

  #renderForm(form: Form): TemplateResult {
    const words = this.#words.value;
    const fields = form.questions.map((question, index) => ({
      ...question,
      index,
      numeral: (index + 1).toLocaleString(this.#words.locale),
      entry: form.entries[index],
      fault: form.tried ? this.#faultOf(form, index) : undefined,
      enter: (entry: Answer | undefined) => {
        form.entries[index] = entry;
        this.#host.requestUpdate();
      },
    }));
    const note = this.#snapshot.value?.queue.length ? words.questionsHoldQueue : "";
    const inactive = form.sending || nothing;
    return html`<form
      class="card asked"
      part="questions"
      aria-label=${words.questions}
      novalidate
      @submit=${(event: Event) => this.#submit(event, form)}
      @keydown=${(event: KeyboardEvent) => this.#onKeyDown(event, form)}
      @keypress=${keepFromPage}
      @keyup=${keepFromPage}
    >
      ${fields.map((field) => renderAsked(field, words))}
      <div class="foot">
        <p class="note" role="status" .textContent=${note}></p>
        <button
          type="button"
          class="button quiet"
          part="questions-dismiss"
          aria-disabled=${inactive}
          @click=${() => this.#send(form, { skipped: true })}
        >
          ${words.questionsSkip}
        </button>
        <button class="button primary" part="questions-submit" aria-disabled=${inactive}>
          ${words.questionsSubmit}
        </button>
      </div>
    </form>`;
  }

  #faultOf({ questions, entries }: Form, index: number): string | undefined {
    const words = this.#words.value;
    const question = questions[index] as AskedQuestion;
    if (this.#controlOf(index)?.validity.badInput)
      return question.type === "date" ? words.questionBadDate : words.questionBadNumber;
    return question.optional || answerOf(question, entries[index]) !== undefined
      ? undefined
      : words.questionRequired;
  }

  #submit(event: Event, form: Form): void {
    event.preventDefault();
    const faulty = form.questions.findIndex((_, index) => this.#faultOf(form, index));
    if (faulty < 0) return void this.#send(form, { answers: answersOf(form) });
    form.tried = true;
    this.#host.requestUpdate();
    // After the error is there, so that a screen reader says it with the field.
    void this.#host.updateComplete.then(() => this.#controlOf(faulty)?.focus());
  }

  /** Enter goes to the next question, and sends from the last. */
  #onKeyDown(event: KeyboardEvent, form: Form): void {
    keepFromPage(event);
    const field = event.target as HTMLElement;
    if (event.key !== "Enter" || field.localName !== "input") return;
    // The browser's own submission could come from the Enter that ends a composition.
    event.preventDefault();
    if (isComposing(event)) return;
    const next = this.#controlOf(Number(field.closest<HTMLElement>(".question")?.dataset["index"]) + 1);
    if (next) next.focus();
    else this.#submit(event, form);
  }

  async #send(form: Form, result: Answered): Promise<void> {
    if (form.sending) return;
    form.sending = true;
    this.#host.requestUpdate();
    // After a failure the answers are still there, to be sent again.
    form.sending = await form.conversation.settleCall({ callId: form.callId, result });
    this.#host.requestUpdate();
  }

  #controlOf(index: number): HTMLInputElement | null | undefined {
    const question = this.#host.shadowRoot?.querySelector(`[data-index="${index}"]`);
    return question?.querySelector<HTMLInputElement>(":checked") ?? question?.querySelector("input");
  }
}

function askingIn(snapshot: Snapshot | null | undefined): ToolCall | undefined {
  return callsForPage(snapshot).find(questionsOf);
}

function answersOf({ questions, entries }: Form): Record<string, Answer> {
  return Object.fromEntries(
    questions.flatMap((question, index) => {
      const answer = answerOf(question, entries[index]);
      return answer === undefined ? [] : [[question.id, answer]];
    }),
  );
}

/** Undefined while the question is open. */
function answerOf({ type }: AskedQuestion, entry: Answer | undefined): Answer | undefined {
  if (Array.isArray(entry)) return entry.length > 0 ? entry : undefined;
  if (typeof entry !== "string") return entry;
  if (!entry.trim()) return undefined;
  return type === "number" ? Number(entry) : entry.trim();
}
