import { property } from "lit/decorators.js";
import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";
import type { QuestionsStrings } from "./strings.js";

export class AssistantQuestions extends ConversationPart {
  /** One more choice after the assistant's own, such as "I am not sure". */
  @property({ attribute: false }) extraChoice: { label: string; value: string } | undefined;
  /** Replaces any of its words. */
  @property({ attribute: false }) strings: Partial<QuestionsStrings> | undefined;
}

define("assistant-questions", AssistantQuestions);
