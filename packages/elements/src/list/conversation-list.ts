import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";

export class AssistantConversationList extends ConversationPart {}

define("assistant-conversation-list", AssistantConversationList);
