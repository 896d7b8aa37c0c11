import { property } from "lit/decorators.js";
import type { Snapshot } from "../../../transport/src/protocol/conversation.js";
import { callsForPage } from "../../../transport/src/store/calls.js";
import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";
import { LazyView } from "../shared/lazy-view.js";
import type { QuestionsStrings } from "./strings.js";

/**
 * The questions of the tool `ask_user`, or those in the newest answer, as a form. It takes no room while nothing is asked.
 * @csspart questions - The form.
 * @csspart question - A numbered question with its field.
 * @csspart question-input - A text box.
 * @csspart question-select - A select.
 * @csspart question-choice - A chip; also `question-choice-selected`.
 * @csspart question-badge - The mark on a recommended chip.
 * @csspart questions-dismiss - The button "Answer normally instead", or "Skip".
 * @csspart questions-submit - The button that sends the numbered answers.
 * @fires assistant-focus-composer - The form is going away, and the composer should take the focus.
 */
export class AssistantQuestions extends ConversationPart {
  /** One more option in each select, such as "I am not sure". */
  @property({ attribute: false }) extraChoice: { label: string; value: string } | undefined;
  /** Shows the questions of `ask_user`, and looks for none in an answer's text. */
  @property({ attribute: "tool-only", type: Boolean }) toolOnly = false;
  /** Replaces any of its words. */
  @property({ attribute: false }) strings: Partial<QuestionsStrings> | undefined;

  readonly #snapshot = this.watch(
    (conversation) => conversation.$snapshot,
    (snapshot) => [!snapshot?.conversationLog.length, awaitsPage(snapshot)],
  );
  readonly #view = new LazyView(this, async () => new (await import("./view.js")).QuestionsView(this));
  readonly #ask = new LazyView(this, async () => new (await import("./ask-view.js")).AskView(this));

  protected override render(): unknown {
    const snapshot = this.#snapshot.value;
    return [
      this.#ask.render(awaitsPage(snapshot)),
      this.#view.render(!this.toolOnly && !!snapshot?.conversationLog.length),
    ];
  }
}

function awaitsPage(snapshot: Snapshot | null | undefined): boolean {
  return callsForPage(snapshot).length > 0;
}

define("assistant-questions", AssistantQuestions);

declare global {
  interface HTMLElementTagNameMap {
    "assistant-questions": AssistantQuestions;
  }
}
