import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";

export class AssistantQuestions extends ConversationPart {}

define("assistant-questions", AssistantQuestions);
