import { property } from "lit/decorators.js";
import type { Suggestion } from "../../../transport/src/protocol/conversation.js";
import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";
import type { SuggestionsStrings } from "./strings.js";

export class AssistantSuggestions extends ConversationPart {
  /** What an empty conversation offers. The attribute takes JSON. */
  @property({ type: Array }) starters: (string | Suggestion)[] | undefined;
  /** Replaces any of its words. */
  @property({ attribute: false }) strings: Partial<SuggestionsStrings> | undefined;
}

define("assistant-suggestions", AssistantSuggestions);
