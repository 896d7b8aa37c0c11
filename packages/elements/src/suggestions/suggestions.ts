import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";

export class AssistantSuggestions extends ConversationPart {}

define("assistant-suggestions", AssistantSuggestions);
