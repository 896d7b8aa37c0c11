import { property } from "lit/decorators.js";
import type { Suggestion } from "../../../transport/src/protocol/conversation.js";
import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";
import { LazyView } from "../shared/lazy-view.js";
import type { SuggestionsStrings } from "./strings.js";

/**
 * Starter prompts in an empty conversation, and the server's follow-ups after an answer. Choosing one
 * fills the draft. It takes no room while there are none.
 * @csspart suggestions - The row of buttons.
 * @csspart suggestion - One button.
 * @fires assistant-focus-composer - A suggestion is in the draft, and the composer should take the focus.
 */
export class AssistantSuggestions extends ConversationPart {
  /** What an empty conversation offers. The attribute takes JSON. */
  @property({ type: Array }) starters: (string | Suggestion)[] | undefined;
  /** Replaces any of its words. */
  @property({ attribute: false }) strings: Partial<SuggestionsStrings> | undefined;

  readonly #snapshot = this.watch(
    (conversation) => conversation.$snapshot,
    (snapshot) => [snapshot?.capabilities],
  );
  readonly #view = new LazyView(this, async () => new (await import("./view.js")).SuggestionsView(this));

  protected override render(): unknown {
    return this.#view.render(!!(this.starters ?? this.#snapshot.value?.capabilities.suggestions));
  }
}

define("assistant-suggestions", AssistantSuggestions);

declare global {
  interface HTMLElementTagNameMap {
    "assistant-suggestions": AssistantSuggestions;
  }
}
