import { html, nothing, type CSSResult, type TemplateResult } from "lit";
import type { Suggestion } from "../../../transport/src/protocol/conversation.js";
import {
  retainSuggestions,
  type RetainedSuggestions,
  type SuggestionsOptions,
} from "../../../transport/src/store/suggestions.js";
import { focusComposer } from "../shared/focus-composer.js";
import { Hold } from "../shared/hold.js";
import type { View } from "../shared/lazy-view.js";
import { Watch } from "../shared/watch.js";
import { Words } from "../shared/words.js";
import { suggestionsStrings, type SuggestionsStrings } from "./strings.js";
import { styles } from "./styles.js";
import type { AssistantSuggestions } from "./suggestions.js";

export class SuggestionsView implements View {
  readonly styles: CSSResult[] = styles;
  readonly #host: AssistantSuggestions;
  readonly #held: Hold<RetainedSuggestions, SuggestionsOptions>;
  readonly #suggestions: Watch<Suggestion[]>;
  readonly #words: Words<SuggestionsStrings>;

  constructor(host: AssistantSuggestions) {
    this.#host = host;
    this.#held = new Hold(host, retainSuggestions, (): SuggestionsOptions => ({ starters: host.starters }));
    this.#suggestions = new Watch(host, () => this.#held.value?.$suggestions);
    this.#words = new Words(host, suggestionsStrings);
  }

  render(): TemplateResult | typeof nothing {
    const suggestions = this.#suggestions.value ?? [];
    if (suggestions.length === 0) {
      // The row is about to go, and would take the focus with it.
      if (this.#host.shadowRoot?.activeElement) focusComposer(this.#host);
      return nothing;
    }
    const atStart = this.#host.conversation?.$snapshot.get()?.conversationLog.length === 0;
    return html`<div
      class="row ${atStart ? "starters" : ""}"
      part="suggestions"
      role="group"
      aria-label=${this.#words.value.suggestions}
    >
      ${suggestions.map(
        (suggestion) =>
          html`<button class="button" part="suggestion" @click=${() => this.#choose(suggestion)}>
            <bdi>${suggestion.label}</bdi>
          </button>`,
      )}
    </div>`;
  }

  #choose(suggestion: Suggestion): void {
    this.#held.value?.choose(suggestion);
    focusComposer(this.#host);
  }
}
